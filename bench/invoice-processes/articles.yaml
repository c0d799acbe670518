kind: load
file: {match: "articles*.csv"}
key: [id]
columns:
  id: text
