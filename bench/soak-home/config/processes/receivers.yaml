kind: load
file: {match: "receivers*.csv"}
key: [name]
columns: {name: text}
