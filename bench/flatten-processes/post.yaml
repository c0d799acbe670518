kind: bapi
function: Z_POST_TRANSACTION
events: {from: events, key: [event_id]}
sequence: {field: SEQUENCE_NO, start: 1001}
fields: {SOURCE_SYSTEM: source_system}
tables:
  POSITIONS:
    from: items
    order: [line]
    number: ITEM_NO
    fields: {TRANSACTION_TYPE: type, DIRECTION: direction, AMOUNT: amount, POSTING_DATE: date}
  POSCHARACTERISTICS:
    per: POSITIONS
    number: ITEM_NO
    rows:
      - {NAME: {const: COST_CENTER}, VALUE: cost_center}
      - {NAME: {const: PRODUCT}, VALUE: product, when: "product is not null"}
      - {NAME: {const: REGION}, VALUE: region}
deliver:
  flat: {}
