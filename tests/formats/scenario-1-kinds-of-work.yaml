# Illustrative. Classes with their own demand, times and skills.
duration: 2d
tasks:
  backlog: 6
  patience: {exponential: 1d}
  classes:
    stat:
      arrivals: {file: emergencies.csv, per_day: 16, day_to_day: 15%, growth: 8%}
      service: 8min
      priority: 1
      patience: 2h
      dispatch: {labels_per_task: 2, confidence: 99%, min_labels: 1, max_labels: 3, agree: 2, positive_above: 40%}
      started_on_time: {share: 90%, within: 1h}
      error: 10%
      missed: 10%
      false_alarms: 10%
      abandoned: 5%
    ct:
      arrivals:
        per_day: 20
        by_week:
          - &day [0, 0, 0, 0, 0, 0, 1, 1, 3, 3, 3, 3, 3, 3, 3, 3, 2, 2, 1, 1, 1, 1, 0, 0]
          - *day
          - *day
          - *day
          - *day
          - *day
          - *day
      priority: 2
    mr:
      count: 3
      every: 1d
      priority: 2
      backlog: 5
      backlog_cleared: 1d
      on_time: {share: 90%, within: 16h, counting: {start: "08:00", end: "16:00", days: mon-fri}}
predictors:
  general: {takes: [stat, ct], accuracy: 90%, service: 12min, staff: 3}
  neuro:
    accuracy: 85%
    staff: 1
    takes:
      mr: {service: 15min, sensitivity: 95%, specificity: 96%}
      ct: {after: 1h, accuracy: 80%, assumed_accuracy: 85%, per_label: 45}
dispatch: {max_labels: 1}
targets: {abandoned: 10%, backlog_cleared: 2d}
