# No key, so that a row which loads twice shows twice.
kind: load
file: {match: "payments*.csv"}
columns: {id: integer, receiver: text, amount: "decimal(18,2)"}
rules:
  UNKNOWN_RECEIVER: {lookup: receivers, match: {receiver: name}}
  NEGATIVE_AMOUNT: {check: "amount >= 0"}
