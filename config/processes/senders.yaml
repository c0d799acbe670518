# yaml-language-server: $schema=../process.schema.json
# A reference: the senders that payments may name.
kind: load
file: {match: "senders*.csv"}
table: ref_sender
key: [name]
columns:
  name: text
  city: text
