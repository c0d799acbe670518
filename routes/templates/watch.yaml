- routeTemplate:
    id: sluice-chore
    parameters:
      - name: chore
        description: What is seen to, which is also the name of its bean.
    route:
      from:
        uri: "scheduler:sluice-watch-{{chore}}"
        parameters:
          initialDelay: 0
          delay: 1000
        steps:
          - bean: {ref: "sluice-{{chore}}", method: takeTurn}

# A mail is marked as seen only once its trigger is stored.
- routeTemplate:
    id: sluice-mail
    route:
      from:
        uri: ref:sluiceMailbox
        steps:
          - process: {ref: sluiceMailIn}
