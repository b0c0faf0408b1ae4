# Illustrative. A dispatcher that learns how accurate people are.
tasks: {count: 300}
predictors:
  careful: {accuracy: 0.85, staff: 6, service: 20s, gold: {trials: 0, prior: [3, 1], hidden: 10%, pass_mark: 70%}}
  guessers: {accuracy: 0.5, staff: 2, service: 20s, assumed_accuracy: 75%}
dispatch: {policies: [uni, us], labels_per_task: 4, learn: true}
