# One run of a bapi process. Events come in chunks, in the order of their keys and with their calls
# made. Those that are new and sound are written or sent, and the others held.
- routeTemplate:
    id: sluice-bapi
    parameters:
      - name: process
        description: The name of the process.
    route:
      streamCache: false
      errorHandler:
        noErrorHandler: {} # a step that Camel repeated might post twice
      from:
        uri: "direct:sluice-run-{{process}}"
        steps:
          - bean: {ref: sluice-bapi-steps, method: open} # also holds a call that a crash left in flight
          - split:
              method: {ref: sluice-bapi-steps, method: events}
              streaming: true
              stopOnException: true
              steps:
                - bean: {ref: sluice-bapi-steps, method: judge}
                - bean: {ref: sluice-bapi-steps, method: deliver}
          - bean: {ref: sluice-bapi-steps, method: conclude} # a flat file appears, then its ok file
