# Illustrative. The other files here are what format 1 wrote for it. Never edit them: add a folder for a new format.
duration: 2d
replications: 4
tasks:
  arrivals: {per_hour: 1}
  classes: {urgent: {share: 30%}, routine: {share: 70%}}
predictors:
  readers: {accuracy: 90%, staff: 3, service: 5min, cost: {per_hour: 10}}
dispatch: {policies: [uni, us], labels_per_task: 1, max_labels: 2}
targets:
  on_time: {share: 50%, within: 1h}
