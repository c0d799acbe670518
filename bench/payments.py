#!/usr/bin/env python3
"""Writes the yardstick's payments and their references as CSV. The same number of rows always gives the same bytes."""
import argparse
import datetime
import pathlib
import random
import sys

HEADER = "ID,SENDER,RECEIVER,DATE,AMOUNT"
INVALID_DATES = ["20230229", "20240230", "20240431", "20241301", "20240100"]


def write(file, header, lines):
    file.parent.mkdir(parents=True, exist_ok=True)
    with open(file, "w", encoding="utf-8", newline="\n") as out:
        out.write(header + "\n")
        out.writelines(line + "\n" for line in lines)
    return file


def bad_among(rows):
    return rows // 50


def generate(folder, rows):
    """Returns the files of the senders, the receivers and the payments.

    It also writes ref_receiver_late.csv, which has the receivers that half of the bad rows lack."""
    if rows <= 0 or rows % 200:
        sys.exit("the number of rows must be a positive multiple of 200, so that exactly 2% are bad")

    rng = random.Random(1)
    senders = [f"Sender {n:05d}" for n in rng.sample(range(100_000), 3_100)]
    receivers = [f"Receiver {n:05d}" for n in rng.sample(range(100_000), 5_100)]
    senders, unknown_senders = senders[:-100], senders[-100:]
    receivers, late_receivers = receivers[:-100], receivers[-100:]
    dates = [f"{datetime.date(2023, 1, 1) + datetime.timedelta(n):%Y%m%d}" for n in range(731)]

    # Of every four bad rows: two unknown receivers, one unknown sender, one invalid date.
    kinds = ["receiver", "receiver", "sender", "date"]
    faults = {row: kinds[n % 4] for n, row in enumerate(rng.sample(range(1, rows + 1), bad_among(rows)))}

    def pick(values):
        return values[int(rng.random() * len(values))]

    def payment(row):
        fault = faults.get(row)
        sender = pick(unknown_senders if fault == "sender" else senders)
        receiver = pick(late_receivers if fault == "receiver" else receivers)
        date = pick(INVALID_DATES if fault == "date" else dates)
        cents = 1 + int(rng.random() * 9_999_999)
        return f"{row},{sender},{receiver},{date},{cents // 100}.{cents % 100:02d}"

    write(folder / "ref_receiver_late.csv", "NAME", receivers + late_receivers)
    return [write(folder / "ref_sender.csv", "NAME", senders),
            write(folder / "ref_receiver.csv", "NAME", receivers),
            write(folder / "payments.csv", HEADER, map(payment, range(1, rows + 1)))]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("rows", type=int, nargs="?", default=1_000_000, help="(default: %(default)s)")
    given = parser.parse_args()
    generate(given.folder, given.rows)
