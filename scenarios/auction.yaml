# Buying training labels from suppliers who alone know how noisy they are. All figures are illustrative.
# Try it with: crowdsim buy auction
name: Training labels by auction
goal: {candidates: 100, error: 10%, risk: 5%}
mechanism: auction
cost: {linear: [1, 4]}   # a label costs any supplier 1 - 4 * noise to make
suppliers:               # `noise` is the bid; `prior` is what you believed before the bids came in
  north: {noise: 15%, prior: {uniform: [10%, 20%]}}
  south: {noise: 12%, prior: {uniform: [10%, 20%]}}
