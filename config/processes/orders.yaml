# yaml-language-server: $schema=../process.schema.json
# Orders come one by one, and are booked up to 100 to a transaction. One that fails is held, and only
# its customer's later orders wait for it.
kind: package
interfaces:
  order:
    file: {match: "orders*.json*"}
    # from: "kafka:orders?brokers=localhost:9092"
id: /id
correlate: /customer
packaging: {messages: 100, size: 1000KB, wait: 0s}
to: "sql:insert into order_book (id, customer, amount) values (:#id, :#customer, :#amount)"
