# A radiology department's reporting: emergencies round the clock, wards and outpatients by day, a neuroradiologist
# for MR, an outside firm for overflow, and a backlog. All figures are illustrative: put in your own.
#
# It asks about capacity alone. Nobody has an accuracy, so each case is reported once, and nothing is ever wrong.
# After an edit, `crowdsim check FILE` says the file back in plain words.
name: Radiology reporting
domain: medical
currency: EUR
duration: 9w             # cases arrive for this long, from Monday 00:00
warmup: 1w               # the first week is not measured

tasks:
  classes:               # each has its own demand. A lower priority goes first, and equals share one line
    emergency:
      arrivals:
        per_day: 70      # the average over all seven days
        # How busy each hour is, from midnight. Only the proportions matter.
        by_hour: [7, 6, 5, 4, 3, 3, 4, 5, 8, 11, 13, 14, 14, 14, 14, 14, 15, 15, 14, 14, 13, 11, 10, 8]
        day_to_day: 10%  # how much a whole day's demand varies
      service: {lognormal: {mean: 10min, sd: 5min}}
      priority: 1
      on_time: {share: 90%, within: 1h}
    ward:
      arrivals:
        per_day: 35
        by_hour: [0, 0, 0, 0, 0, 0, 0, 0, 2, 3, 3, 3, 2, 3, 3, 2, 2, 1, 0, 0, 0, 0, 0, 0]
        by_day: [5, 5, 5, 5, 5, 2, 2]     # from Monday
        day_to_day: 10%
      service: {lognormal: {mean: 12min, sd: 6min}}
      priority: 2
      on_time: {share: 90%, within: 4h}
    ct:                  # outpatients
      arrivals: &clinic  # the name lets xray and mr borrow these hours
        per_day: 50
        by_hour: [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0]
        by_day: [1, 1, 1, 1, 1, 0, 0]
        day_to_day: 15%
        growth: 8%       # a year
      service: {lognormal: {mean: 15min, sd: 7min}}
      priority: 3
      # Two working days: only these hours count.
      on_time: &two_days {share: 90%, within: 18h, counting: {start: "08:00", end: "17:00", days: mon-fri}}
    xray:
      arrivals: {<<: *clinic, per_day: 100, growth: 0}
      service: {lognormal: {mean: 3min, sd: 2min}}
      priority: 3
      on_time: *two_days
    mr:
      arrivals: {<<: *clinic, per_day: 25}
      service: {lognormal: {mean: 20min, sd: 9min}}
      priority: 3
      backlog: 300       # waiting at the start
      backlog_cleared: 2w
      on_time: {<<: *two_days, within: 45h}   # five working days

predictors:              # the people, in groups that you name
  general:
    takes: [emergency, ward, ct, xray]
    other_work: {exponential: 2min}      # calls and questions, after each report
    shifts:
      day: {start: "08:00", end: "17:00", staff: 5, days: mon-fri}
      weekend: {start: "08:00", end: "17:00", staff: 2, days: weekends}
      evening: {start: "17:00", end: "23:00", staff: 1}
      night: {start: "23:00", end: "08:00", staff: 1, per_hour: 260}
    at_least: 1          # a plan never leaves the hospital without a radiologist
    cost: {per_hour: 200}
  neuro:                 # quicker at MR, and helps with CT that has waited a day
    takes: {mr: {service: {lognormal: {mean: 16min, sd: 7min}}}, ct: {after: 1d}}
    other_work: {exponential: 2min}
    shifts:
      day: {start: "08:00", end: "17:00", staff: 2, days: mon-fri}
    cost: {per_hour: 240}
  outside:               # a firm that takes an emergency once it has waited half an hour
    takes: {emergency: {after: 30min, service: {lognormal: {mean: 18min, sd: 6min}}}}
    staff: 2
    cost: {per_label: 90}
