kind: package
interfaces:
  order: {file: {match: "orders*.jsonl"}}
id: /id
correlate: /customer
to: "sql:insert into orders (id, customer, amount) values (:#id, :#customer, :#amount)"
