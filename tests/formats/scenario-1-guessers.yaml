# A frozen sample of format 1, with illustrative figures. Never edit it.
tasks: {count: 20, correlation: 0.4}
predictors:
  careful: {accuracy: 90%, staff: 2}
  guessers: {accuracy: 55%, shared_errors: 10%, staff: 1}
dispatch: {labels_per_task: 3}
