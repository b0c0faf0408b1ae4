# Frozen: every later release must read this file as this one does. Add a new sample; never edit this one.
format: 1
name: Frozen offers
description: Illustrative figures.
goal:
  error: 10%
  risk: 0.05
  table: items.csv
  truth: state
  positive: faulty
  rules: stumps
  columns: [size, weight]
bound: chernoff
mechanism: vcg
suppliers:
  agency: {noise: 10%, price: 1, capacity: 100}
  own staff: {noise: 0.1, price: 3.00, in_house: true}
replications: 20
seed: 7
