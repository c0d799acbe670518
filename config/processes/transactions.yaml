# yaml-language-server: $schema=../process.schema.json
# The business events that "transfer" posts.
kind: load
file: {match: "transactions*.csv"}
key: [event_id]
columns:
  event_id: integer
  source_system: {type: text, required: true}
