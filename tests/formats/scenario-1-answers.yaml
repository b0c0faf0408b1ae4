# Illustrative. More than two answers.
tasks:
  count: 200
  answers: {ok: 80%, spam: 12%, abuse: 8%}
  correlation: 0.3
  lure: 0.45
predictors:
  vendors: {accuracy: {beta: [16, 4]}, staff: 6, service: 20s}
  experts:
    staff: 3
    service: 1min
    confusion:
      ok: {ok: 97%, spam: 2%, abuse: 1%}
      spam: {ok: 6%, spam: 92%, abuse: 2%}
      abuse: {ok: 5%, spam: 5%, abuse: 90%}
dispatch: {policies: [uni, us, ig], labels_per_task: 3, confidence: {ok: 99%, spam: 90%, abuse: 90%}}
targets: {error: 5%, missed: {abuse: 10%}}
