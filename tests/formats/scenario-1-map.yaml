# Illustrative. Patrols on a map, with its streets as they are saved.
domain: patrol
duration: 3d
map:
  sites:
    depot: {lon: 4.0, lat: 50.0, weight: 0}
    gate: {lon: 4.0, lat: 50.01, weight: 2, every: 4h}
    yard: {lon: 4.01, lat: 50.005}
  streets: {two_way: '_gwj~A_ocsF_pR?', one_way: '_xjk~A_ocsFnwH_pRnwH~oR2000'}
trouble: {per_day: 0.5, lasts: {exponential: 2d}}
tasks:
  classes:
    calls: {arrivals: {per_hour: 0.5}, service: 30min}
    checks: {every: 8h, service: 5min}
predictors:
  cars: {base: depot, speed: 30km/h, sensitivity: 70%, specificity: 99%, staff: 2}
dispatch: {policies: [oldest, us, ig], agree: 1}
targets: {found: {share: 90%, within: 24h}}
