kind: sync
domino: {url: "{{env:DOMINO_URL}}", scope: catalog, user: demo, password: demo}
form: Product
select: "Status = 'published'"
table: catalog_item
key: [article_no]
columns:
  article_no: {item: ArticleNo, type: text}
  title: {item: Title, type: text, owner: both}
  stock: {item: Stock, type: integer, owner: sql}
children:
  catalog_price:
    columns:
      region: {item: PriceRegion, type: text}
      amount: {item: Price, type: "decimal(18,2)"}
  catalog_text:
    rows:
      - {language: {const: de}, description: TextDE}
      - {language: {const: en}, description: TextEN}
