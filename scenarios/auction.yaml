# Buying training labels from suppliers who alone know how noisy their labels are. Each states its noise, and the
# winner is paid so that stating it truly earns the most. All figures are illustrative: put in your own.
#
# Shares may be written 0.1 or 10%. After an edit, run: crowdsim buy FILE
# If you can measure the suppliers' noise yourself, start instead from: crowdsim new market
name: Training labels by auction

goal:
  error: 10%             # the learnt rule may be wrong on at most this share of items
  risk: 5%               # the chance that you accept of its being worse than that
  candidates: 100        # how many rules the true one is among, such as 100 possible cut-offs of a score

mechanism: auction

# What one label costs any supplier to make: careful work costs more. [1, 4] means 1 - 4 x noise, which is 0.60 at
# 10% noise and 0.20 at 20%. Or write exponential: [2, 10], for 2 x exp(-10 x noise).
# Where the cost falls so slowly that a noisier supplier is worse value, a range of bids is given one score, so that
# lying still does not pay.
cost:
  linear: [1, 4]

suppliers:               # with names that you choose. Ties go to the first listed
  north:
    noise: 15%           # its bid: the share of its labels that it says are wrong. Or give its price for one label
    # Where you believed its noise to lie, before you saw any bid: here, anywhere from 10% to 20%.
    # {triangular: [10%, 15%, 20%]} makes 15% the likeliest. A bid outside this range is refused.
    prior: {uniform: [10%, 20%]}
    # capacity: 200      # the most labels that it can deliver. By default there is no limit
  south:
    noise: 12%
    prior: {uniform: [10%, 20%]}

replications: 1000       # how often to simulate the purchase, to check the guarantee
