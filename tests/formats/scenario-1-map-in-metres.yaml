# Illustrative. A map that is typed in full.
duration: 1d
map:
  sites: {gate: [0, 0], yard: {x: 400, y: 300}}
  streets: [[[0, 0], [400, 0], [400, 300]]]
tasks: {every: 2h}
predictors:
  guard: {staff: 1, speed: 1.4m/s, service: 3min}
