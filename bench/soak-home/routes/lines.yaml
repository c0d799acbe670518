- route:
    id: lines
    from:
      uri: "file:{{sluice.home}}/data/lines?delete=true"
      steps:
        - unmarshal: {json: {}}
        - split:
            simple: "${body}"
            steps:
              - to: "sql:insert into lines values (:#id, :#amount)"
