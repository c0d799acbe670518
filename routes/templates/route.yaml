# Sends the held records of a user's route through it again. The other runs of such a route are
# begun by its own consumer, so one flow serves them all.
- routeTemplate:
    id: sluice-route
    route:
      streamCache: false
      errorHandler:
        noErrorHandler: {} # a failure fails the run, which is retried
      from:
        uri: direct:sluice-replay
        steps:
          - split:
              method: {ref: sluice-route-steps, method: pages}
              streaming: true
              stopOnException: true
              steps:
                - bean: {ref: sluice-route-steps, method: retry}
