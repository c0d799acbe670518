# yaml-language-server: $schema=../process.schema.json
# Each new event becomes one call, written to data/outbox as rows for a row-based connector.
kind: bapi
function: Z_POST_TRANSACTION
after: [transactions, transaction_items]
events: {from: transactions, key: [event_id]}
sequence: {field: SEQUENCE_NO, start: 1001}
fields: {SOURCE_SYSTEM: source_system}
tables:
  POSITIONS:
    from: transaction_items
    order: [line]
    number: ITEM_NO
    fields: {TYPE: {value: type, length: 6}, DIRECTION: direction, AMOUNT: amount}
  POSCHARACTERISTICS:
    per: POSITIONS
    number: ITEM_NO
    rows:
      - {NAME: {const: COST_CENTER}, VALUE: cost_center}
      - {NAME: {const: PRODUCT}, VALUE: product, when: "product is not null"}
      - {NAME: {const: REGION}, VALUE: region}
deliver:
  flat: {}
  # Or, with "sluice stand-in sap --port 8000" running:
  # soap: {url: "http://127.0.0.1:8000", client: "100", user: demo, password: demo, commit: function}
