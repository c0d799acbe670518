# One consumer serves every kind. It only takes note of a file: the file stays where it is until
# its run has finished, so a crash cannot strand it.
- routeTemplate:
    id: sluice-inbox
    parameters:
      - name: delay
        description: Milliseconds between two looks into it.
    route:
      streamCache: false
      from:
        uri: file:sluice-inbox
        parameters:
          file: "#sluiceInboxFolder" # as a bean, since a URI would misread + % # & ? $ {
          includeHiddenDirs: true # the inbox itself may be one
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
    route:
      streamCache: false
      errorHandler:
        noErrorHandler: {}
      from:
        uri: direct:sluice-ok-file
        steps:
          - to:
              uri: file:sluice-inbox
              parameters:
                file: "#sluiceInboxFolder"
                tempPrefix: "."
                fileExist: Ignore # triggers that pile up make one run
