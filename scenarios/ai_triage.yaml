# Breast screening in which a model reads first: one read for most cases, and two for the highest tenth of scores.
# It is the service of the `screening` example, so try `crowdsim compare screening ai_triage`.
# All figures are illustrative: put in your own. `crowdsim fit --score` measures a model from its real scores.
#
# After an edit, `crowdsim check FILE` says the file back in plain words.
name: Screening with AI triage
domain: medical
duration: 8w
warmup: 2w

tasks:
  arrivals:
    per_day: 100         # the average over all seven days: 700 a week, from 08:00 to 17:00 on weekdays
    by_hour: [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0]
    by_day: [1, 1, 1, 1, 1, 0, 0]
  correlation: 0.3       # 0: mistakes are independent. Towards 1: a hard case fools everyone
  classes:
    symptomatic: {share: 10%, prevalence: 6%, on_time: {share: 90%, within: 3d}}
    routine: {share: 90%, prevalence: 0.8%, on_time: {share: 95%, within: 14d}}

machine:                 # it scores every case on arrival
  auc: 0.92              # the chance that a cancer scores higher than a healthy case
  correlation: 0.4       # how far it errs on the cases that people find hard
  cost: {per_label: 0.5} # for each score

predictors:
  readers:
    sensitivity: {beta: [34, 6]}
    specificity: {beta: [95, 5]}
    service: {lognormal: {mean: 2min, sd: 1min}}
    absence: 10%
    shifts:
      day: {start: "10:00", end: "15:00", staff: 3, days: [mon, tue, wed, thu, fri], breaks: [["12:30", "13:30"]]}
    cost: {per_hour: 90}
  seniors:
    sensitivity: 0.92
    specificity: 0.96
    service: {lognormal: {mean: 4min, sd: 2min}}
    shifts:
      review: {start: "15:00", end: "17:00", staff: 1, days: [mon, wed, fri]}
    cost: {per_hour: 150}

dispatch:
  steps:                 # in order. A step is skipped unless its `when` holds
    first: {by: readers}
    second: {by: readers, when: {score_above: 90%}}
    confirm: {by: readers, when: [any_positive, {score_below: 90%}]}   # nobody is recalled on one reader's word
    arbitration: {by: seniors, when: disagree}

targets:
  missed: 15%            # cancers called clear, at most
