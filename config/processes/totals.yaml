# yaml-language-server: $schema=../process.schema.json
# Runs whenever the payments have changed, be it by a delivery or by a release.
kind: load
after: [payments]
query: select receiver, count(*) as payments, sum(amount) as amount from payments group by receiver
mode: snapshot
allowEmpty: true
key: [receiver]
columns:
  receiver: text
  payments: integer
  amount: decimal(18,2)
