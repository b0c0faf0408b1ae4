# Cars and a foot patrol answer calls in a small town, and check its sites between calls. Trouble, such as a forced
# door, stays at a site until a check finds it. The town and all figures are illustrative: put in your own.
#
# Times need a unit (45s, 10min, 2h, 28d, 2w). Shares may be written 0.25 or 25%.
# After an edit, `crowdsim check FILE` says the file back in plain words.
name: Town rounds
domain: patrol
duration: 5w
warmup: 1w

map:                     # for a real town, name two files: {sites: sites.csv, streets: streets.geojson}
  sites:                 # [east, north] in metres
    depot: {x: 0, y: 1000, weight: 0}              # a site of weight 0 is only a base
    east post: {x: 5000, y: 2000, weight: 0}
    station: {x: 2000, y: 1000, weight: 4, every: 4h}      # a hot site: 4 times the trouble and calls
    market: {x: 2000, y: 2000, weight: 3, every: 4h}
    docks: {x: 5000, y: 0, weight: 3}
    school: [1000, 2000]
    library: [1500, 2000]
    clinic: [1000, 1000]
    town hall: [2000, 1500]
    cinema: [2600, 1000]
    bus yard: [0, 0]
    sawmill: [1000, 0]
    brewery: [2000, 0]
    ferry: [3500, 0]
    warehouse: [4400, 0]
    bridge: [3500, 1000]
    stadium: [5000, 1000]
    retail park: [4000, 2000]
    college: [5000, 3000]
    park: [3000, 3000]
    chapel: [2000, 3000]
    allotments: [0, 3000]
    quarry: [-1500, 4500]
    reservoir: [3000, 5000]
    substation: [7000, 3800]
    marina: [6800, -600]
  streets:               # each is a list of points, and streets meet where they share one
    - [[0, 0], [1000, 0], [2000, 0], [3500, 0], [5000, 0], [6000, 0], [6800, -600]]
    - [[0, 1000], [1000, 1000], [2000, 1000], [3000, 1000], [4000, 1000], [5000, 1000]]
    - [[0, 2000], [1000, 2000], [2000, 2000], [3000, 2000]]
    - [[0, 3000], [2000, 3000], [3000, 3000]]
    - [[0, 0], [0, 1000], [0, 2000], [0, 3000], [-600, 4000], [-1500, 4500]]
    - [[1000, 0], [1000, 1000], [1000, 2000]]
    - [[2000, 0], [2000, 1000], [2000, 2000], [2000, 3000]]
    - [[3000, 1000], [3000, 2000], [3000, 3000], [2700, 4000], [3000, 5000]]
    - [[4000, 1000], [4000, 2000], [5000, 2000]]
    - [[5000, 0], [5000, 1000], [5000, 2000], [5000, 3000], [6000, 3200], [7000, 3800]]

trouble: {per_day: 0.1}  # how often it starts at a site of weight 1

tasks:
  classes:               # the most urgent first
    calls:
      arrivals: {per_hour: 1.5}                    # they fall on the sites by weight
      service: {exponential: 30min}
      started_on_time: {share: 90%, within: 20min} # until someone is there
    checks:
      every: 12h                                   # a check of each site this often
      service: 10min

predictors:
  cars:
    base: depot
    speed: 30km/h
    sensitivity: 70%     # a check finds trouble that is there
    specificity: 99%     # a check reports none where there is none
    shifts:
      day: {start: "07:00", end: "19:00", staff: 3}
      night: {start: "19:00", end: "07:00", staff: 3}
    cost: {per_hour: 85}
  bikes:
    base: east post
    speed: 18km/h
    sensitivity: 80%
    specificity: 99%
    shifts:
      day: {start: "09:00", end: "21:00", staff: 1}
    cost: {per_hour: 45}

dispatch:
  policies: [oldest, ig] # the nearest site of the oldest round, or the most to learn for each minute spent
  agree: 1               # one visit settles a check

targets:
  found: {share: 90%, within: 24h}                 # of the trouble that starts
