# One run of a load. Most runs make one pass, over a delivery or over the records that are held.
# Where a row's fate hangs on other rows, a pass that publishes nothing surveys them first.
- routeTemplate:
    id: sluice-load
    parameters:
      - name: process
        description: The name of the process.
    route:
      streamCache: false
      errorHandler:
        noErrorHandler: {} # a failure fails the run, which is retried as a whole
      from:
        uri: "direct:sluice-run-{{process}}"
        steps:
          - bean: {ref: sluice-load-steps, method: stage}
          - loop:
              doWhile: true
              method: {ref: sluice-load-steps, method: hasPass}
              steps:
                - split:
                    method: {ref: sluice-load-steps, method: chunks}
                    streaming: true
                    stopOnException: true
                    steps:
                      - bean: {ref: sluice-load-steps, method: validate}
                      - bean: {ref: sluice-load-steps, method: publish}
                - bean: {ref: sluice-load-steps, method: concludePass}
