# yaml-language-server: $schema=../process.schema.json
# The items of an event load all or none, so that no event is posted in part.
kind: load
file: {match: "transaction_items*.csv"}
key: [event_id, line]
together: [event_id]
columns:
  event_id: integer
  line: integer
  type: {type: text, required: true}
  direction: {type: text, required: true}
  amount: {type: "decimal(18,2)", required: true}
  cost_center: text
  product: text
  region: text
