- routeTemplate:
    id: sluice-schedule
    parameters:
      - name: process
        description: The process to start.
      - name: cron
        description: Its Quartz cron expression.
      - name: zone
        description: The time zone of that expression.
    route:
      from:
        uri: "quartz:sluice-schedule/{{process}}"
        parameters:
          cron: "RAW({{cron}})"
          trigger.timeZone: "RAW({{zone}})"
          ignoreExpiredNextFireTime: true # a schedule whose last year is over
        steps:
          - bean: {ref: sluiceSchedules, method: fireWhatIsDue}

# Makes up firings that fell into a stop, an outage, or the hour that the clocks skip.
- routeTemplate:
    id: sluice-missed-firings
    route:
      from:
        uri: quartz:sluice/missed-firings
        parameters:
          trigger.repeatInterval: 10000
          trigger.repeatCount: -1
          stateful: true
        steps:
          - bean: {ref: sluiceSchedules, method: fireWhatIsDue}

# Others change reference tables too, and time passes.
- routeTemplate:
    id: sluice-resolver
    parameters:
      - name: every
        description: Milliseconds between two looks at everything that is held.
    route:
      from:
        uri: quartz:sluice/resolver
        parameters:
          trigger.repeatInterval: "{{every}}"
          trigger.repeatCount: -1
          triggerStartDelay: "{{every}}"
        steps:
          - bean: {ref: sluiceResolver, method: lookAtAll}
