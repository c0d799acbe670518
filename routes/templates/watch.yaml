- routeTemplate:
    id: sluice-task
    parameters:
      - name: task
        description: The background task, which also names its bean.
    route:
      from:
        uri: "scheduler:sluice-watch-{{task}}"
        parameters:
          initialDelay: 0
          delay: 1000
        steps:
          - bean: {ref: "sluice-{{task}}", method: runIfDue}

# A mail is marked as seen only once its trigger is stored.
- routeTemplate:
    id: sluice-mail
    route:
      from:
        uri: ref:sluiceMailbox
        steps:
          - process: {ref: sluiceMailIn}
