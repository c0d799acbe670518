# One run of a package process: it records the messages of a file, a chunk to a transaction. The
# packaging job delivers them, in runs of its own.
- routeTemplate:
    id: sluice-package
    parameters:
      - name: process
        description: The name of the process.
    route:
      streamCache: false
      errorHandler:
        noErrorHandler: {} # a failure fails the run, which is retried
      from:
        uri: "direct:sluice-run-{{process}}"
        steps:
          - bean: {ref: sluice-package-steps, method: open} # with no file: hands held messages back to the job
          - split:
              method: {ref: sluice-package-steps, method: chunks}
              streaming: true
              stopOnException: true
              steps:
                - bean: {ref: sluice-package-steps, method: record} # skips repeats, holds what is unreadable
          - bean: {ref: sluice-package-steps, method: conclude}
