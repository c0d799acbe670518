# An ordinary Camel route with no error handling. Sluice guards it as it is: an invoice that fails
# is undone and held, and the others go on. config/processes/invoices.yaml says when to try again.
- route:
    id: invoices
    from:
      uri: "file:{{sluice.home}}/data/invoices"
      steps:
        - to:
            id: prepare
            uri: >-
              sql:create table if not exists invoice (
              id integer primary key, receiver varchar not null references ref_receiver);
              create table if not exists invoice_line (
              invoice integer references invoice, item varchar, amount numeric(18,2),
              constraint positive_amount check (amount > 0))
        - unmarshal:
            id: parse
            json: {}
        - split:
            id: each-invoice
            simple: "${body}"
            steps:
              - setHeader: {id: remember, name: invoice, simple: "${body[id]}"}
              - to:
                  id: store-head
                  uri: "sql:insert into invoice values (:#id, :#receiver)"
              - split:
                  id: each-line
                  simple: "${body[lines]}"
                  steps:
                    - to:
                        id: store-line
                        uri: "sql:insert into invoice_line values (:#invoice, :#item, :#amount)"
