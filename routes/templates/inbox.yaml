# One consumer serves every kind. It only takes note of a file: the file stays where it is until
# its run has finished, so a crash cannot strand it.
- routeTemplate:
    id: sluice-inbox
    parameters:
      - name: folder
        description: The inbox.
      - name: delay
        description: Milliseconds between two looks into it.
    route:
      streamCache: false
      from:
        uri: "file:{{folder}}"
        parameters:
          filter: "#sluiceInbox" # ok files, and data files that are stable or have their marker
          sorter: "#sluiceInbox" # references first, then oldest first, then by name
          pollStrategy: "#sluiceInbox"
          noop: true
          idempotent: false
          readLock: none
          initialDelay: 0
          delay: "{{delay}}"
        steps:
          - bean: {ref: sluiceInbox, method: putOnAgenda}

# The resolver, "after" and schedules all start a process this way.
- routeTemplate:
    id: sluice-ok-file
    parameters:
      - name: folder
        description: The inbox.
    route:
      streamCache: false
      errorHandler:
        noErrorHandler: {}
      from:
        uri: direct:sluice-ok-file
        steps:
          - to:
              uri: "file:{{folder}}"
              parameters:
                tempPrefix: "."
                fileExist: Ignore # triggers that pile up make one run
