# The keys of format 1 that cannot stand beside those of scenario-1.yaml. Never edit it.
format: 1
duration: 3d
tasks: {count: 12, every: 1d}
predictors:
  passing:
    accuracy: 0.8
    arrivals:
      per_day: 48
      by_hour: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3]
dispatch: {confidence: 90%}
