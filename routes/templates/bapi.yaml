# One run of a bapi process. Events come in chunks, in key order, from tables, from a file or from
# the quarantine. Each new and valid event gets one call, which goes into a flat file or to SAP.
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
        uri: "sluice:runs:{{process}}"
        steps:
          # Stores the file, and holds a call that a crash has left unanswered.
          - bean: {id: stage, ref: sluice-pipeline, method: stage}
          # Reading a chunk includes the rules and the mapping.
          - bean: {id: read-first, ref: sluice-pipeline, method: read}
          - loop:
              id: chunks
              doWhile: true
              method: {ref: sluice-pipeline, method: hasChunk}
              steps:
                # Decides which events are due, held, or posted already.
                - bean: {id: evaluate, ref: sluice-pipeline, method: evaluate}
                - choice:
                    id: destination
                    when:
                      # A flat file takes the whole chunk in one transaction.
                      - id: flat-file
                        method: {ref: sluice-bapi-steps, method: writesFlatFile}
                        steps:
                          - bean: {id: number-calls, ref: sluice-bapi-steps, method: numberCalls}
                          # Splits each event into its flat rows, which travel in blocks.
                          - split:
                              id: split-into-rows
                              method: {ref: sluice-bapi-steps, method: flatRows}
                              streaming: true
                              stopOnException: true
                              steps:
                                - bean: {id: append-rows, ref: sluice-bapi-steps, method: appendRows}
                          - bean: {id: store-calls, ref: sluice-bapi-steps, method: storeCalls}
                          - bean: {id: record-chunk, ref: sluice-bapi-steps, method: recordEvents}
                          - bean: {id: commit-chunk, ref: sluice-pipeline, method: commit}
                    # SAP gets one call at a time, and each answer is committed before the next call.
                    otherwise:
                      id: sap
                      steps:
                        - setProperty:
                            id: queue-events
                            name: SluicePendingEvents
                            method: {ref: sluice-bapi-steps, method: queueEvents}
                        - loop:
                            id: calls
                            doWhile: true
                            method: {ref: sluice-bapi-steps, method: hasPendingEvents}
                            steps:
                              # One event that needs SAP, or all events up to the next that does.
                              - bean: {id: next-events, ref: sluice-bapi-steps, method: nextEvents}
                              - filter:
                                  id: needs-sap
                                  method: {ref: sluice-bapi-steps, method: needsSap}
                                  steps:
                                    - bean: {id: connect, ref: sluice-bapi-steps, method: connect}
                                    # Asks whether an unknown or refused call has posted after all.
                                    - bean: {id: confirm, ref: sluice-bapi-steps, method: confirm}
                                    # Stores the call as "sending", and then sends it.
                                    - bean: {id: post, ref: sluice-bapi-steps, method: post}
                              - bean: {id: record-events, ref: sluice-bapi-steps, method: recordEvents}
                              - bean: {id: commit-events, ref: sluice-pipeline, method: commit}
                              - bean: {id: fail-if-unknown, ref: sluice-bapi-steps, method: failIfOutcomeUnknown}
                - bean: {id: read, ref: sluice-pipeline, method: read}
          # The flat file gets its name, and then its ok file.
          - bean: {id: conclude, ref: sluice-pipeline, method: conclude}
