# yaml-language-server: $schema=../process.schema.json
# Tunes the route in routes/invoices.yaml, which would be guarded without this file too.
kind: route
resolvedBy: [receivers]
