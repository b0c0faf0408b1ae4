# A frozen sample of format 1, with illustrative figures. Never edit it.
caveats:
  - "No truth was given, so accuracy is judged by agreement alone."
tasks: {count: 20}
predictors:
  readers: {accuracy: 90%, service: 10min, staff: 2}
dispatch: {labels_per_task: 1}
