# Each night, 40 sites must be judged active or quiet by morning. Patrols often miss activity, seldom imagine it,
# and are called away between checks. All figures are illustrative: put in your own.
#
# Times need a unit (45s, 10min, 2h, 28d, 2w). Shares may be written 0.25 or 25%.
# After an edit, `crowdsim check FILE` says the file back in plain words.
name: Night site checks
domain: patrol           # the report speaks of sites, patrols and checks
starts: mon 20:00        # when the first list of sites is issued
duration: 28d

tasks:
  count: 40              # this many sites...
  every: 1d              # ...this often
  prevalence: 25%        # sites that are truly active
  decide_by: 10h         # after this long, a site is judged on the checks it has

predictors:              # the people, in groups that you name
  cars:
    # Crews differ: each has a rate somewhere in this range. Write 70% to make them alike.
    sensitivity: {uniform: [0.60, 0.80]}           # right when the site is active
    specificity: {uniform: [0.90, 0.97]}           # right when it is quiet
    service: {triangular: [4min, 8min, 20min]}     # one check: shortest, likeliest, longest
    other_work: {exponential: 22min}               # other calls after each: 22 minutes on average
    capacity: 18                                   # checks per shift, at most
    absence: 5%                                    # the chance of missing a shift
    shifts:              # every day, unless you add days: [fri, sat]
      night: {start: "20:00", end: "06:00", staff: 5}
    cost: {per_hour: 85}                           # in any one currency
  on_foot:
    sensitivity: {uniform: [0.80, 0.92]}
    specificity: {uniform: [0.85, 0.95]}
    service: {triangular: [10min, 15min, 30min]}
    other_work: {exponential: 20min}
    capacity: 9
    shifts:
      evening: {start: "20:00", end: "02:00", staff: 3}
    cost: {per_hour: 45}
  passing:               # other units that come by, and check a site or two
    sensitivity: {uniform: [0.55, 0.75]}
    specificity: {uniform: [0.88, 0.96]}
    arrivals: {per_hour: 1.2}                      # visits an hour, at random
    pool: 20                                       # each visit is by one of these 20 units
    capacity: {geometric: 2}                       # 2 checks a visit, on average
    service: {triangular: [4min, 8min, 20min]}
    cost: {per_label: 15}

dispatch:
  # The rules to compare. uni: the same number of checks for every site. The others stop when sure, and take first
  # the most doubtful site (us), or the site that this patrol can tell most about (ig).
  policies: [uni, us, ig]
  labels_per_task: 3                               # uni: checks per site
  confidence: {positive: 97%, negative: 98%}       # the others: how sure of "active", and of "quiet"

targets:                 # the report says which are met
  error: 3%              # wrong judgements among all sites, at most
  missed: 8%             # active sites judged quiet, at most
