#!/usr/bin/env python3
"""Writes wide German invoice rows with text keys in no order. The same number of rows always gives the same bytes."""
import argparse
import csv
import datetime
import decimal
import json
import pathlib
import random

TABLE = """create table bare (invoice varchar primary key, customer varchar, article varchar, company varchar,
  street varchar, postcode varchar, city varchar, country varchar, description varchar, clerk varchar,
  cost_centre varchar, status varchar, currency varchar, note varchar, item bigint, quantity bigint, terms bigint,
  price numeric(12,2), discount numeric(5,2), net numeric(18,2), tax_rate numeric(4,2), freight numeric(12,2),
  weight numeric(12,3), ordered date, billed date, due date, changed timestamp, paid boolean, gross numeric(18,2))"""
CUSTOMERS = [f"K{n:06d}" for n in range(20_000)]
ARTICLES = [f"A-{n:05d}" for n in range(5_000)]
NAMES = ["Müller", "Schäfer", "Weiß", "Becker", "Hoffmann", "Krüger", "Schulz", "Jäger", "Neumann", "Vogel"]
CITIES = ["Köln", "München", "Berlin", "Gießen", "Kiel", "Düsseldorf", "Frankfurt am Main", "Leipzig"]
GOODS = ["Schraube", "Dübel", "Gehäuse", "Kabel", "Dichtung", "Maßband", "Rohr", "Ventil"]


def held_among(rows):
    return rows // 100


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
        "company": f"{rng.choice(NAMES)} & {rng.choice(NAMES)} GmbH",
        "street": f"{rng.choice(NAMES)}straße {rng.randrange(1, 200)}", "postcode": f"{rng.randrange(1000, 99999):05d}",
        "city": rng.choice(CITIES), "country": "DE", "description": f"{rng.choice(GOODS)} {rng.randrange(500)} mm",
        "clerk": rng.choice(NAMES), "cost_centre": f"KS{rng.randrange(900):03d}",
        "status": rng.choice(["offen", "gebucht", "gemahnt"]), "currency": rng.choice(["EUR", "EUR", "CHF"]),
        "note": rng.choice([None, None, None, "Lieferung frei Haus; bitte anrufen"]),
        "item": rng.randrange(1, 30), "quantity": quantity, "terms": terms, "price": price,
        "discount": amount(1500, 2), "net": quantity * price, "tax_rate": decimal.Decimal(rng.choice(["7.00", "19.00"])),
        "freight": amount(9000, 2), "weight": amount(900_000, 3), "ordered": ordered, "billed": billed,
        "due": billed + datetime.timedelta(terms),
        "changed": datetime.datetime(2024, 1, 1) + datetime.timedelta(seconds=rng.randrange(30_000_000)),
        "paid": rng.random() < 0.5}


def invoices(rows):
    rng = random.Random(1)
    return (invoice(rng, number) for number in range(1, rows + 1))


def next_day(rows):
    """Of every hundred invoices three have changed, one is gone and one is new."""
    rng = random.Random(2)
    for number, row in enumerate(invoices(rows), 1):
        if number % 100 in (10, 40, 70):
            yield {**row, "status": "bezahlt", "paid": True}
        else:
            yield invoice(rng, rows + number) if number % 100 == 55 else row


def german(value):
    if isinstance(value, bool):
        return "ja" if value else "nein"
    if isinstance(value, decimal.Decimal):
        return f"{value:,}".translate({ord(","): ".", ord("."): ","})
    if isinstance(value, datetime.date):
        return f"{value:%d.%m.%Y %H:%M:%S}" if isinstance(value, datetime.datetime) else f"{value:%d.%m.%Y}"
    return value


def write_csv(file, rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    with open(file, "w", encoding="cp1252", newline="") as out:
        writer = csv.writer(out, delimiter=";")
        writer.writerow(next(invoices(1)))
        writer.writerows(map(german, row.values()) for row in rows)
    return file


def write_json_lines(file, rows):
    """Numbers and booleans have their JSON types, and letters beyond ASCII are escaped."""
    def spelt(value):
        return float(value) if isinstance(value, decimal.Decimal) else german(value)

    with open(file, "w", encoding="ascii") as out:
        out.writelines(json.dumps(row, default=spelt, separators=(",", ":")) + "\n" for row in rows)
    return file


def write_for_copy(file, rows):
    """The same rows as the table has them, in the spelling that COPY reads."""
    cent = decimal.Decimal("0.01")
    with open(file, "w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows(
            [*row.values(), (row["net"] * (1 + row["tax_rate"] / 100)).quantize(cent, decimal.ROUND_HALF_UP)]
            for row in rows)
    return file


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
    write_csv(given.folder / "invoices.csv", invoices(given.rows))
    write_json_lines(given.folder / "invoices.jsonl", invoices(given.rows))
    write_csv(given.folder / "next" / "invoices.csv", next_day(given.rows))
    write_for_copy(given.folder / "copy.csv", invoices(given.rows))
