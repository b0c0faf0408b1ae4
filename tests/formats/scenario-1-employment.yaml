format: 1
name: Terms of employment
duration: 8d
warmup: 1d
tasks: {arrivals: {per_hour: 3}}
predictors:
  physicians:
    accuracy: 90%
    service: 20min
    shifts:
      day: {start: "07:00", end: "19:00", staff: 3}
      night: {start: "19:00", end: "07:00", staff: 2}
    shift_choices: {lengths: [8h, 10h], start_every: 2h, most: 6}
    at_least: 2
    contract: {hours: 37.5, leave: 12%, rest: 11h, days_running: 5, nights_running: 3, weekends: 50%}
    cost:
      per_hour: 120
      extra: [{start: "22:00", end: "06:00", times: 1.3}, {days: weekends, times: 1.5}]
  locums:
    accuracy: 85%
    shift_choices: {lengths: [4h], starts: ["09:00", "17:30"]}
dispatch: {labels_per_task: 1}
