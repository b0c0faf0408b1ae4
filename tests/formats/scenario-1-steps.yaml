# Illustrative. A protocol in steps, and a machine that reads first.
duration: 2d
tasks:
  arrivals: {per_hour: 4}
  prevalence: 5%
  classes:
    recall: {share: 10%, dispatch: {steps: {only: {by: seniors, when: {unsure: true, disagree: false, any_positive: false, all_negative: false}}}}}
    routine: {share: 90%}
machine: {auc: 0.92, spread: 1.2, correlation: 0.4, flags: 10%, first_above: 90%, cost: {per_label: 0.5}}
predictors:
  readers: {sensitivity: 80%, specificity: 95%, staff: 3, service: 2min}
  seniors: {accuracy: 95%, staff: 2}
dispatch:
  confidence: 99%
  steps:
    ai: {by: machine, when: {score_below: 99%}}
    first: {by: readers}
    second: {by: [readers, seniors], labels: 2, when: [unsure, {score_above: 90%}]}
    third: {by: readers, when: disagree}
    panel: {by: seniors, when: any_positive, final: true, service: 4min}
    audit: {by: seniors, when: [all_negative, {sample: 2%}]}
