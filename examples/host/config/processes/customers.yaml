kind: load
file: {match: "customers*.csv"}
key: [name]
columns:
  name: text
  credit: "decimal(12,2)"
rules:
  NEGATIVE_CREDIT: {check: "credit >= 0"}
