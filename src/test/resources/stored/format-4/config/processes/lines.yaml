kind: route
resolvedBy: [receivers]
