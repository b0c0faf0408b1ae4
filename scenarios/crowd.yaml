# A batch of images for crowdworkers, who drop in, sit a ten-question test, label a few and leave.
# All figures are illustrative: put in your own.
#
# Times need a unit (15s, 2min, 2h, 3d). Shares may be written 0.1 or 10%.
# After an edit, `crowdsim check FILE` says the file back in plain words.
name: Image moderation batch
domain: crowd            # the report speaks of items, workers and labels
starts: mon 09:00
replications: 10         # how often to simulate the batch: more runs give narrower intervals

tasks:
  count: 2000            # all posted at the start. Half are positive, unless you add prevalence: 20%, say

predictors:              # the people, in groups that you name
  crowd:
    # Workers differ widely. {beta: [4, 3]} is "about 4 right for 3 wrong": 57%, give or take 17 points.
    # Write 70% to make everyone alike.
    accuracy: {beta: [4, 3]}
    # The dispatcher knows only each worker's score in this test, and weighs their labels by it. The prior is what
    # it expects before the test. Add pass_mark: 70% to turn the rest away.
    gold: {trials: 10, prior: [4, 3]}
    arrivals: {per_hour: 40}                       # visits an hour, at random
    pool: 600                                      # each visit is by one of these 600 people
    capacity: {geometric: 40}                      # 40 labels a visit, on average
    patience: {exponential: 2min}                  # with nothing to label for about this long, they leave
    service: {lognormal: {mean: 15s, sd: 10s}}     # the time for one label
    cost: {per_label: 0.02}                        # test questions are paid too

dispatch:
  # The rules to compare. uni: the same number of labels for every item. The others spend the same total, first on
  # the most doubtful item (us), or on the item that this worker can tell most about (ig).
  policies: [uni, us, ig]
  labels_per_task: 9     # the budget: 9 x 2,000 labels

targets:                 # the report says which are met
  error: 10%             # wrong decisions, at most
