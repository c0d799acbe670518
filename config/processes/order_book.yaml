# yaml-language-server: $schema=../process.schema.json
# The table that "orders" delivers to. Orders from before can be loaded into it as files.
kind: load
file: {match: "order_book*.csv"}
key: [id]
columns:
  id: integer
  customer: {type: text, required: true}
  amount: {type: "decimal(18,2)", required: true}
