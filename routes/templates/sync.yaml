# One run of a sync, in either direction. Towards SQL its documents are those of the window, and
# towards Domino those whose rows have changed. Both ways they are merged alike, a chunk at a time.
- routeTemplate:
    id: sluice-sync
    parameters:
      - name: process
        description: The name of the process.
    route:
      streamCache: false
      errorHandler:
        noErrorHandler: {} # a failure fails the run, and its checkpoint stays
      from:
        uri: "direct:sluice-run-{{process}}"
        steps:
          - bean: {ref: sluice-sync-steps, method: open}
          - loop:
              doWhile: true
              method: {ref: sluice-sync-steps, method: nextDocuments}
              steps:
                - bean: {ref: sluice-sync-steps, method: merge} # with their rows, field by field
                - bean: {ref: sluice-sync-steps, method: fetchAttachments}
                - bean: {ref: sluice-sync-steps, method: write} # through sql: endpoints
                - bean: {ref: sluice-sync-steps, method: commit} # towards Domino, also sends
          - bean: {ref: sluice-sync-steps, method: conclude}
