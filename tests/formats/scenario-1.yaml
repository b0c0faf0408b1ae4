# A scenario of format 1 that every later release must read as it does today. Never edit it.
# Together with scenario-1-rounds.yaml it uses every key and distribution. The figures are illustrative.
format: 1
name: Every key
description: A stream, with each kind of predictor.
domain: medical
starts: Tuesday 6:30
duration: 2w
warmup: 1d 12h
replications: 3
seed: 7
tasks:
  arrivals:
    per_hour: 1.5
    by_hour: [0, 0, 0, 0, 0, 0, 1, 2, 3, 3, 3, 3, 2, 2, 3, 3, 2, 1, 1, 1, 0, 0, 0, 0]
    by_day: [2, 2, 2, 2, 2, 1, 0]
  prevalence: 20%
  correlation: 0.1
  decide_by: 3d
  classes:
    urgent: {share: 25%, prevalence: 0.4, decide_by: 12h, on_time: {share: 80%, within: 90min}}
    routine: {share: 75%}
predictors:
  readers:
    sensitivity: {beta: [40, 10]}
    specificity: {uniform: [85%, 95%]}
    gold: {trials: 20, prior: [4, 1], pass_mark: 60%}
    service: {lognormal: {mean: 6min, sd: 150s}}
    other_work: {exponential: 2min}
    capacity: {triangular: [10, 20, 40]}
    shifts:
      day: {start: 08:00, end: "16:00", staff: 2, days: [mon, tue, wed, thu, fri], breaks: [["12:00", "12:30"]]}
      night: {start: 22:00, end: 06:00, staff: 1, per_hour: 95.5}
    absence: 4%
    lateness: {mixture: [[3, 0], [1, {uniform: [1min, 15min]}]]}
    cost: {per_label: 1, per_hour: 70}
    to_label: 2
  seniors:
    accuracy: {fixed: 0.93}
    assumed_accuracy: 90%
    service: {gamma: {mean: 10min, sd: 4min}}
    staff: 1
    from_label: 3
  visitors:
    accuracy: {empirical: [0.7, 80%, 0.85]}
    service: 45s
    capacity: {geometric: 3}
    arrivals: {per_hour: 0.25, by_day: [1, 1, 1, 1, 1, 0, 0]}
    pool: 8
    patience: 5min
dispatch:
  policies: [uni, us, ig, oldest]
  labels_per_task: 2.5
  confidence: {positive: 95%, negative: 98%}
  min_labels: 1
  max_labels: 4
  agree: 3
  positive_above: 0.4
targets:
  error: 8%
  missed: 20%
  false_alarms: 5%
  utilisation: 85%
  makespan: 3w
  cost: 20000
  on_time: {share: 90%, within: 1d}
  started_on_time: {share: 75%, within: 8h}
