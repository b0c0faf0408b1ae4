# A frozen sample of format 1, with illustrative figures. Never edit it.
duration: 2w
currency: EUR
prices: {missed: 30000, false_alarms: 400, late: 50}
tasks: {arrivals: {per_hour: 2}}
predictors:
  readers: {accuracy: 90%, service: 10min, staff: 2, cost: {per_hour: 80}}
dispatch: {labels_per_task: 1}
targets:
  on_time: {share: 90%, within: 2h, each: hour}
  started_on_time: {share: 80%, within: 1h, each: day}
