# yaml-language-server: $schema=../process.schema.json
# A reference: the receivers that payments may name.
kind: load
file: {match: "receivers*.csv"}
table: ref_receiver
key: [name]
columns:
  name: text
  city: text
