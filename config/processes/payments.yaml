# yaml-language-server: $schema=../process.schema.json
# A row that breaks a rule is held, and loads by itself once the rule passes.
kind: load
file: {match: "payments*.csv"}
key: [id]
columns:
  id: integer
  sender: {type: text, required: true, length: 80}
  receiver: {type: text, required: true, length: 80}
  date: {type: date, format: yyyyMMdd}
  amount: {type: "decimal(18,2)", required: true}
rules:
  INVALID_SENDER: {lookup: ref_sender, match: {sender: name}}
  INVALID_RECEIVER: {lookup: ref_receiver, match: {receiver: name}}
  NEGATIVE_AMOUNT: {check: "amount >= 0"}
