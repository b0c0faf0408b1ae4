# Illustrative: every figure is made up. docs/moderation.md walks through it.
name: Content moderation
description: Two vendors read each reported post. Specialists settle what they dispute, and audit a sample.
duration: 8d
warmup: 1d
replications: 20

tasks:
  arrivals:
    per_day: 1500
    by_hour: [3, 2, 2, 2, 2, 2, 3, 4, 5, 5, 5, 5, 6, 6, 5, 5, 5, 6, 7, 7, 7, 6, 5, 4]
  answers: {ok: 76%, spam: 12%, abuse: 8%, self harm: 4%}
  correlation: 0.3               # a borderline post is hard for everyone
  lure: 0.45                     # and those who get it wrong often give the same wrong answer

predictors:
  vendors:
    confusion:                   # a row for each true answer
      ok: {ok: 94%, spam: 3%, abuse: 2%, self harm: 1%}
      spam: {ok: 8%, spam: 90%, abuse: 2%}
      abuse: {ok: 12%, spam: 3%, abuse: 83%, self harm: 2%}
      self harm: {ok: 9%, abuse: 4%, self harm: 87%}
    service: {lognormal: {mean: 60s, sd: 40s}}
    cost: {per_hour: 16}
    shifts:
      early: {start: "07:00", end: "15:00", staff: 4}
      late: {start: "15:00", end: "23:00", staff: 4}
      night: {start: "23:00", end: "07:00", staff: 3}
  specialists:
    confusion:
      ok: {ok: 98%, spam: 1%, abuse: 0.7%, self harm: 0.3%}
      spam: {ok: 3%, spam: 96%, abuse: 1%}
      abuse: {ok: 4%, spam: 1%, abuse: 94%, self harm: 1%}
      self harm: {ok: 2%, abuse: 1%, self harm: 97%}
    service: {lognormal: {mean: 3min, sd: 2min}}
    cost: {per_hour: 35}
    shifts:
      early: {start: "07:00", end: "15:00", staff: 2}
      late: {start: "15:00", end: "23:00", staff: 2}
      night: {start: "23:00", end: "07:00", staff: 2}

dispatch:
  steps:
    first reads: {by: vendors, labels: 2}
    escalation: {by: specialists, when: disagree, final: true}
    audit: {by: specialists, when: {sample: 3%}, final: true}

targets:
  error: 4%
  missed: {abuse: 12%, self harm: 8%}
  on_time: {share: 95%, within: 1h}
