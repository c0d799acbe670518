# yaml-language-server: $schema=../process.schema.json
# A product catalogue in Domino, kept in step with a shop's tables. To use it, set domino.url and
# domino.user in application.properties and DOMINO_PASSWORD in the environment, and enable it.
kind: sync
enabled: false
schedule: "0 0/5 * * * ?"
domino: {url: "{{domino.url}}", scope: catalog, user: "{{domino.user}}", password: "{{env:DOMINO_PASSWORD}}"}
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
attachments:
  catalog_image: {match: "*.{jpg,png}", orderBy: ImageOrder, variants: {thumb: 160, large: 1200}}
