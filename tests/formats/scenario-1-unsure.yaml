# A frozen sample of format 1, with illustrative figures. Never edit it.
duration: 1w
tasks: {arrivals: {per_hour: 5}}
predictors:
  readers: {accuracy: {beta: [45, 5]}, service: {exponential: 10min}, staff: 2}
dispatch: {labels_per_task: 1}
unsure:
  tasks.arrivals.per_hour: 4..6
  tasks.correlation: {triangular: [0.05, 0.15, 0.4]}
  predictors.readers.accuracy: 85%..92%
  predictors.readers.service: 8min..15min
targets: {error: 15%, holds_in: 90%}
