# Breast screening: two independent reads, and a senior's third when they differ.
# All figures are illustrative: put in your own.
#
# Times need a unit (45s, 2min, 3d, 8w). Shares may be written 0.1 or 10%.
# After an edit, `crowdsim check FILE` says the file back in plain words.
name: Double reading with arbitration
domain: medical          # the report speaks of cases, physicians and opinions
duration: 8w             # cases arrive for this long, from Monday 00:00
warmup: 2w               # the first two weeks fill the queue, and are not measured

tasks:
  arrivals:
    per_day: 100         # the average over all seven days: 700 a week
    # How busy each hour is, from midnight, and each day, from Monday: here 08:00 to 17:00 on weekdays.
    by_hour: [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0]
    by_day: [1, 1, 1, 1, 1, 0, 0]
  correlation: 0.3       # 0: mistakes are independent. Towards 1: a hard case fools everyone
  classes:               # most urgent first. Shares sum to 100%; prevalence is the share who truly have cancer
    symptomatic: {share: 10%, prevalence: 6%, on_time: {share: 90%, within: 3d}}
    routine: {share: 90%, prevalence: 0.8%, on_time: {share: 95%, within: 14d}}

predictors:              # the people, in groups that you name
  readers:
    # People differ. {beta: [34, 6]} is "about 34 right for 6 wrong": 85%, give or take 6 points.
    sensitivity: {beta: [34, 6]}                   # right when cancer is there
    specificity: {beta: [95, 5]}                   # right when it is not
    service: {lognormal: {mean: 2min, sd: 1min}}   # the time for one read
    to_label: 2                                    # they give only a case's first two reads
    absence: 10%                                   # the chance of missing a shift
    shifts:
      day: {start: "10:00", end: "15:00", staff: 3, days: [mon, tue, wed, thu, fri], breaks: [["12:30", "13:30"]]}
    cost: {per_hour: 90}                           # in any one currency
  seniors:
    sensitivity: 0.92
    specificity: 0.96
    service: {lognormal: {mean: 4min, sd: 2min}}
    from_label: 3                                  # they only arbitrate
    shifts:
      review: {start: "15:00", end: "17:00", staff: 1, days: [mon, wed, fri]}
    cost: {per_hour: 150}

dispatch:
  policies: [oldest]     # first come, first served within each class
  min_labels: 2          # every case gets two reads...
  agree: 2               # ...and closes once two say the same

targets:                 # the report says which are met, the classes' own too
  missed: 15%            # cancers called clear, at most
