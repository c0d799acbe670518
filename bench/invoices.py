#!/usr/bin/env python3
"""Writes wide German invoice rows with text keys in no order. The same number of rows always gives the same bytes."""
import argparse
import contextlib
import csv
import datetime
import decimal
import functools
import json
import pathlib
import random
import re

TABLE = """create table bare (invoice varchar primary key, customer varchar, article varchar, company varchar,
  street varchar, postcode varchar, city varchar, country varchar, description varchar, clerk varchar,
  cost_centre varchar, status varchar, currency varchar, note varchar, item bigint, quantity bigint, terms bigint,
  price numeric(12,2), discount numeric(5,2), net numeric(18,2), tax_rate numeric(4,2), freight numeric(12,2),
  weight numeric(12,3), ordered date, billed date, due date, changed timestamp, paid boolean, gross numeric(18,2))"""
NAMES = ",".join(re.findall(r"(\w+) (?:varchar|bigint|numeric|date|timestamp|boolean)\b", TABLE))
CUSTOMERS = [f"K{n:06d}" for n in range(20_000)]
ARTICLES = [f"A-{n:05d}" for n in range(5_000)]
SURNAMES = ["Müller", "Schäfer", "Weiß", "Becker", "Hoffmann", "Krüger", "Schulz", "Jäger", "Neumann", "Vogel"]
CITIES = ["Köln", "München", "Berlin", "Gießen", "Kiel", "Düsseldorf", "Frankfurt am Main", "Leipzig"]
GOODS = ["Schraube", "Dübel", "Gehäuse", "Kabel", "Dichtung", "Maßband", "Rohr", "Ventil"]


def invoice(rng, number):
    """One invoice in a hundred names an unknown customer."""
    def amount(most, scale):
        return decimal.Decimal(rng.randrange(1, most)).scaleb(-scale)

    ordered = datetime.date(2023, 1, 1) + datetime.timedelta(rng.randrange(700))
    billed = ordered + datetime.timedelta(rng.randrange(20))
    quantity, terms, price = rng.randrange(1, 200), rng.choice([14, 30, 60]), amount(200_000, 2)
    return {
        "invoice": f"RE-{number * 2654435761 % 2 ** 32:08X}",
        "customer": "K-0" if number % 100 == 0 else rng.choice(CUSTOMERS), "article": rng.choice(ARTICLES),
        "company": f"{rng.choice(SURNAMES)} & {rng.choice(SURNAMES)} GmbH",
        "street": f"{rng.choice(SURNAMES)}straße {rng.randrange(1, 200)}", "postcode": f"{rng.randrange(1000, 99999):05d}",
        "city": rng.choice(CITIES), "country": "DE", "description": f"{rng.choice(GOODS)} {rng.randrange(500)} mm",
        "clerk": rng.choice(SURNAMES), "cost_centre": f"KS{rng.randrange(900):03d}",
        "status": rng.choice(["offen", "gebucht", "gemahnt"]), "currency": rng.choice(["EUR", "EUR", "CHF"]),
        "note": rng.choice([None, None, None, "Lieferung frei Haus; bitte anrufen"]),
        "item": rng.randrange(1, 30), "quantity": quantity, "terms": terms, "price": price,
        "discount": amount(1500, 2), "net": quantity * price, "tax_rate": decimal.Decimal(rng.choice(["7.00", "19.00"])),
        "freight": amount(9000, 2), "weight": amount(900_000, 3), "ordered": ordered, "billed": billed,
        "due": billed + datetime.timedelta(terms),
        "changed": datetime.datetime(2024, 1, 1) + datetime.timedelta(seconds=rng.randrange(30_000_000)),
        "paid": rng.random() < 0.5}


def next_day(rng, number, rows, row):
    """Of every hundred invoices three have changed, one is gone and one is new."""
    if number % 100 in (10, 40, 70):
        return {**row, "status": "bezahlt", "paid": True}
    return invoice(rng, rows + number) if number % 100 == 55 else row


SWAPPED_MARKS = str.maketrans(",.", ".,")
GERMAN = {
    bool: lambda truth: "ja" if truth else "nein",
    decimal.Decimal: lambda number: f"{number:,}".translate(SWAPPED_MARKS),
    datetime.date: functools.cache(lambda day: f"{day:%d.%m.%Y}"),
    datetime.datetime: lambda time: f"{GERMAN[datetime.date](time.date())} {time.time()}"}


def german_writer(out):
    writer = csv.writer(out, delimiter=";")
    writer.writerow(NAMES.split(",")[:-1])
    return lambda row: writer.writerow(
        [GERMAN[type(value)](value) if type(value) in GERMAN else value for value in row.values()])


def json_writer(out):
    """Numbers and booleans have their JSON types, and letters beyond ASCII are escaped."""
    encoder = json.JSONEncoder(separators=(",", ":"), default=lambda value: (
        float(value) if isinstance(value, decimal.Decimal) else GERMAN[type(value)](value)))
    return lambda row: out.write(encoder.encode(row) + "\n")


def copy_writer(out):
    """The rows as the table has them, in the spelling that COPY reads."""
    writer, cent = csv.writer(out), decimal.Decimal("0.01")
    return lambda row: writer.writerow(
        [*row.values(), (row["net"] * (1 + row["tax_rate"] / 100)).quantize(cent, decimal.ROUND_HALF_UP)])


FILES = {"invoices.csv": (german_writer, "cp1252"), "invoices-next.csv": (german_writer, "cp1252"),
         "invoices.jsonl": (json_writer, "ascii"), "copy.csv": (copy_writer, "utf-8")}


def generate(folder, rows, *names):
    """Writes and returns those of FILES that are named."""
    folder.mkdir(parents=True, exist_ok=True)
    rng, of_next_day = random.Random(1), random.Random(2)
    with contextlib.ExitStack() as files:
        writers = {name: FILES[name][0](files.enter_context(
            open(folder / name, "w", encoding=FILES[name][1], newline=""))) for name in names}
        for number in range(1, rows + 1):
            row = invoice(rng, number)
            for name, write in writers.items():
                write(next_day(of_next_day, number, rows, row) if name == "invoices-next.csv" else row)
    return [folder / name for name in names]


def write_references(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, ids in {"customers": CUSTOMERS, "articles": ARTICLES}.items():
        (folder / f"{name}.csv").write_text("\n".join(["id", *ids, ""]))
    return [folder / "customers.csv", folder / "articles.csv"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("rows", type=int, nargs="?", default=300_000, help="(default: %(default)s)")
    given = parser.parse_args()
    write_references(given.folder)
    generate(given.folder, given.rows, *FILES)
