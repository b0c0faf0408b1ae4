# Second opinions on emergency scans.
#
# The hourly and daily pattern of arrivals is that of the University of Iowa Hospital's emergency department
# (275,971 arrivals, 2013-2018; R. Peterson's fastTS data). Every other figure is illustrative: put in your own.
#
# Times need a unit (45s, 10min, 2h, 16d, 2w). Shares may be written 0.3 or 30%.
# After an edit, `crowdsim check FILE` says the file back in plain words.
name: Emergency scan review
domain: medical          # the report speaks of cases, physicians and opinions
duration: 16d            # cases arrive for this long, from Monday 00:00
warmup: 2d               # the first two days fill the queue, and are not measured

tasks:
  arrivals:
    per_hour: 5          # the average over a whole week
    # How busy each hour is, from midnight, and each day, from Monday. Only the proportions matter.
    by_hour: [0.68, 0.58, 0.48, 0.40, 0.34, 0.33, 0.37, 0.53, 0.84, 1.11, 1.29, 1.39,
              1.41, 1.40, 1.41, 1.44, 1.49, 1.50, 1.44, 1.39, 1.28, 1.14, 0.97, 0.80]
    by_day: [1.08, 1.00, 0.99, 0.97, 1.01, 0.97, 0.98]
  prevalence: 30%        # cases that truly have the condition
  correlation: 0.15      # 0: mistakes are independent. Towards 1: a hard case fools everyone
  decide_by: 8h          # a case this old is decided on the opinions it has

predictors:              # the people, in groups that you name
  physicians:
    # People differ. {beta: [43, 7]} is "about 43 right for 7 wrong": 86%, give or take 5 points.
    # Write 86% to make everyone alike.
    sensitivity: {beta: [43, 7]}                   # right when the condition is there
    specificity: {beta: [44, 6]}                   # right when it is not
    service: {lognormal: {mean: 6min, sd: 3min}}   # the time for one opinion
    other_work: {exponential: 9min}                # other duties after each: 9 minutes on average
    capacity: 32                                   # opinions per shift, at most
    absence: 3%                                    # the chance of missing a shift
    lateness: {exponential: 5min}
    shifts:              # every day, unless you add days: [mon, tue]. A shift may have its own per_hour
      early: {start: "07:00", end: "15:00", staff: 4}
      late: {start: "15:00", end: "23:00", staff: 5}
      night: {start: "23:00", end: "07:00", staff: 4}
    cost: {per_hour: 120}                          # in any one currency
  consultants:           # they drop in between other duties, and read a few
    sensitivity: {beta: [46, 4]}
    specificity: {beta: [46, 4]}
    arrivals: {per_hour: 1}                        # one visit an hour, at random
    pool: 12                                       # each visit is by one of these 12 people
    capacity: {geometric: 4}                       # 4 opinions a visit, on average
    patience: 5min                                 # with nothing to read for this long, they leave
    service: {lognormal: {mean: 5min, sd: 2min}}
    cost: {per_label: 40}

dispatch:
  # The rules to compare. uni: the same number of opinions for every case. The others stop when sure, and take first
  # the most doubtful case (us), the case that this physician can tell most about (ig), or the oldest (oldest).
  policies: [uni, us, ig, oldest]
  labels_per_task: 3     # uni: opinions per case
  confidence: 97%        # the others: close a case when this sure...
  max_labels: 5          # ...or after this many opinions

targets:                 # the report says which are met
  error: 5%              # wrong decisions, at most
  on_time: {share: 90%, within: 2h}
