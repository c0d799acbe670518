kind: load
file: {match: "invoices*", charset: windows-1252, decimal: ","}
key: [invoice]
columns:
  invoice: text
  customer: {type: text, required: true}
  article: {type: text, required: true}
  company: text
  street: text
  postcode: {type: text, length: 5}
  city: text
  country: text
  description: text
  clerk: text
  cost_centre: text
  status: text
  currency: text
  note: text
  item: integer
  quantity: integer
  terms: integer
  price: "decimal(12,2)"
  discount: "decimal(5,2)"
  net: {type: "decimal(18,2)", required: true}
  tax_rate: "decimal(4,2)"
  freight: "decimal(12,2)"
  weight: "decimal(12,3)"
  ordered: {type: date, format: dd.MM.yyyy}
  billed: {type: date, format: dd.MM.yyyy}
  due: {type: date, format: dd.MM.yyyy}
  changed: timestamp
  paid: boolean
  gross: {type: "decimal(18,2)", derive: "round(net * (1 + tax_rate / 100), 2)"}
rules:
  UNKNOWN_CUSTOMER: {lookup: customers, match: {customer: id}}
  UNKNOWN_ARTICLE: {lookup: articles, match: {article: id}}
  NO_QUANTITY: {check: "quantity > 0"}
  DUE_TOO_EARLY: {check: "due >= billed"}
  UNKNOWN_CURRENCY: {check: "currency in ('EUR', 'CHF', 'USD')"}
