kind: bapi
function: Z_POST
events: {file: {match: "events*.jsonl"}, key: [id]}
fields: {ID: id}
deliver:
  soap: {url: "{{env:SAP}}", client: "100", user: demo, password: demo, commit: function}
