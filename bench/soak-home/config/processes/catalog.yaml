kind: sync
schedule: "0/3 * * * * ?"
domino: {url: "{{env:DOMINO}}", scope: catalog, user: demo, password: demo}
form: Product
overlap: 10s
reconcile: 30s
columns:
  article: {item: Article, type: integer}
  title: {item: Title, type: text}
  stock: {item: Stock, type: integer, owner: sql}
