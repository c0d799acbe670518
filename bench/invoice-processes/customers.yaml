kind: load
file: {match: "customers*.csv"}
key: [id]
columns:
  id: text
