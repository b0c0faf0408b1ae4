name: Scan review
domain: medical
duration: 8d
warmup: 1d
tasks:
  arrivals:
    per_hour: 4
    by_hour: [1, 1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 1, 1, 1, 1]
  prevalence: 30%
  correlation: 0.1
predictors:
  doctors:
    accuracy: 86%
    service: {lognormal: {mean: 12min, sd: 6min}}
    shifts:
      day: {start: "08:00", end: "20:00", staff: 3}
      night: {start: "20:00", end: "08:00", staff: 3, per_hour: 150}
    cost: {per_hour: 120}
dispatch:
  policies: [uni, oldest]
  labels_per_task: 3
  confidence: 97%
  max_labels: 5
targets:
  error: 8%
  on_time: {share: 90%, within: 90min}
