# Frozen: every later release must read this file as this one does. Add a new sample; never edit this one.
goal: {candidates: 1000, error: 5%}
mechanism: auction
cost: {exponential: [2, 10]}
suppliers:
  north: {noise: 0.24, prior: {uniform: [0.05, 0.3]}}
  south: {noise: 21%, prior: {uniform: [5%, 22%]}}
  east: {price: 0.7, prior: {triangular: [10%, 10%, 25%]}, capacity: 500}
  west: {noise: 2%, prior: 2%}
replications: 20
