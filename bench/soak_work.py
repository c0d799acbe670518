"""What a soak delivers to each kind, and where each record must be in the end."""
import base64
import collections
import http.client
import itertools
import json
import time

import soak_parts

TOKEN = "Bearer a-token-for-the-soak-alone"
SAP_LOGON = "Basic " + base64.b64encode(b"demo:demo").decode()
DRAIN_SECONDS = 240
# A payment may name a receiver who comes this many ticks later.
LATE = 3
TABLES = """
    create table lines (id bigint, amount bigint check (amount >= 0));
    create table orders (arrival serial, id bigint, customer text, amount bigint check (amount >= 0))"""


class Work:
    def __init__(self, cluster, chance):
        self.cluster = cluster
        self.sql = cluster.postgres.rows
        self.chance = chance
        self.ticks = 0
        self.ids = itertools.count(1)
        self.sound = collections.defaultdict(list)
        self.bad = collections.Counter()
        self.documents = {}
        self.domino_token = None
        self.sql(TABLES)

    def tick(self):
        self.ticks += 1
        self.deliver_payments()
        self.put("lines/lines.json", json.dumps(self.records("lines", 20)))
        self.put("inbox/events.jsonl", self.as_lines(self.records("postings", 3, may_be_bad=False)))
        self.put("inbox/orders.jsonl", self.as_lines(self.orders("by file")))
        self.post(self.orders("by HTTP"))
        self.edit_catalogue()

    def records(self, process, count, may_be_bad=True):
        made = []
        for record in itertools.islice(self.ids, count):
            is_bad = may_be_bad and self.chance.random() < 0.01
            made.append({"id": record, "amount": -1 if is_bad else 1})
            if is_bad:
                self.bad[process] += 1
            else:
                self.sound[process].append(record)
        return made

    @staticmethod
    def as_lines(records):
        return "".join(json.dumps(record) + "\n" for record in records)

    def put(self, path, text):
        file = self.cluster.home / "data" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        hidden = file.with_name(".coming")
        hidden.write_text(text, encoding="utf-8")
        hidden.rename(file.with_stem(f"{file.stem}{self.ticks:06}"))

    def deliver_payments(self):
        """Now and then a file is large enough to be stored first and committed in chunks."""
        self.put("inbox/receivers.csv", f"name\nReceiver {self.ticks}\n")
        count = 50_000 if self.ticks % 60 == 0 else 100
        self.put("inbox/payments.csv", "id,receiver,amount\n" + "".join(
            f"{row['id']},Receiver {self.ticks + (LATE if row['id'] % 50 == 0 else 0)},{row['amount']}\n"
            for row in self.records("payments", count)))

    def orders(self, way):
        """A bad order has a customer of its own, since later ones would wait behind it."""
        return [{**order, "customer": f"{way} {order['id'] % 7 if order['amount'] > 0 else -order['id']}"}
                for order in self.records("orders", 30)]

    def post(self, orders):
        """As a sender must, it repeats until a node has acknowledged."""
        for _ in range(600):
            node = self.chance.choice([self.cluster.steady, self.cluster.victim])
            try:
                return soak_parts.http(f"{node.url}/api/messages/orders/order", TOKEN, orders)
            except (OSError, http.client.HTTPException) as failure:
                last = failure
                time.sleep(0.1)
        raise last

    def domino(self, path, body=None, method=None):
        api = f"{self.cluster.domino.url}/api/v1"
        if not self.domino_token:
            logon = soak_parts.http(f"{api}/auth", body={"username": "demo", "password": "demo"})
            self.domino_token = f"Bearer {logon['bearer']}"
        return soak_parts.http(f"{api}/{path}", self.domino_token, body, method)

    def edit_catalogue(self):
        """Domino owns the title and SQL the stock, and both are edited."""
        document = {"Form": "Product", "Article": self.ticks, "Title": "new", "Stock": 0}
        self.documents[self.domino("document?dataSource=catalog", document)["@meta"]["unid"]] = document
        unid = self.chance.choice(list(self.documents))
        self.documents[unid]["Title"] = f"edited at {self.ticks}"
        self.domino(f"document/{unid}?dataSource=catalog", {"Title": self.documents[unid]["Title"]}, "PATCH")
        if self.sql(f"update catalog set stock = {self.ticks} where unid = '{unid}' returning 1"):
            self.documents[unid]["Stock"] = self.ticks

    def posted(self):
        postings = soak_parts.http(f"{self.cluster.sap.url}/postings", SAP_LOGON)
        return [int(posting["fields"]["ID"]) for posting in postings]

    def settle_calls(self):
        """As a person would, by looking into SAP."""
        for call in self.sql("select sequence_no, event_key from sluice_calls where status = 'unknown'"):
            number, event = call.split(",")
            self.cluster.sluice("calls", "settle", number, "--posted" if int(event) in self.posted() else "--resend")

    def faults_once_drained(self):
        self.ticks += 1
        self.put("inbox/receivers.csv", "name\n" + "".join(f"Receiver {self.ticks + n}\n" for n in range(LATE)))
        deadline = time.monotonic() + DRAIN_SECONDS
        while list(self.faults()) and time.monotonic() < deadline:
            self.cluster.supervise()
            self.settle_calls()
            time.sleep(3)
        for process, sound in self.sound.items():
            print(f"  {process:14}{len(sound):8} passed, {self.bad[process]} held")
        print(f"  {'catalog':14}{len(self.documents):8} documents")
        print(f"  {'runs':14}{self.sql('''select count(*) from sluice_runs where status = 'failed' ''')[0]:>8} failed")
        return list(self.faults())

    def faults(self):
        for process, sound in self.sound.items():
            found = self.posted() if process == "postings" else map(int, self.sql(f"select id from {process}"))
            yield from differences(process, sound, found)
            held = self.sql(f"select count(*) from sluice_held where process = '{process}' and status = 'held'")
            if held != [str(self.bad[process])]:
                yield f"{process} holds {held[0]} records, not {self.bad[process]}"
        yield from (f"order {late} came after a later one of its customer" for late in self.sql("""
            select id from (select id, lag(id) over (partition by customer order by arrival) as before
              from orders) o where id < before limit 5"""))
        expected = [f"{unid},{d['Title']},{d['Stock']}" for unid, d in self.documents.items()]
        yield from differences("the catalogue in SQL", expected, self.sql("select unid, title, stock from catalog"))
        in_domino = self.domino("query?dataSource=catalog&action=execute", {"query": "Form = 'Product'"})
        yield from differences("the catalogue in Domino", expected,
                               (f"{d['@meta']['unid']},{d['Title']},{d['Stock']:.0f}" for d in in_domino))
        for folder in ("inbox", "lines"):
            left = [file.name for file in (self.cluster.home / "data" / folder).glob("[!.]*") if file.suffix != ".ok"]
            if left:
                yield f"data/{folder} still has {left[:5]}"


def differences(where, expected, found):
    expected, found = collections.Counter(expected), collections.Counter(found)
    for what, records in (("lacks", expected - found), ("has too many of", found - expected)):
        if records:
            yield f"{where} {what} {len(records)} records, such as {list(records)[:5]}"
