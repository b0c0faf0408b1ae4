# Buying training labels at posted prices. The suppliers and their figures are illustrative.
# Try it with: crowdsim buy market
name: Training labels at posted prices
goal:
  candidates: 100   # how many rules the true one is among; or give `table`, `truth` and `rules`
  error: 10%        # the share of items that the learnt rule may get wrong
  risk: 5%          # the chance that it does worse than that
bound: chernoff     # or angluin_laird, unweighted
mechanism: posted   # or noar, vcg; for an auction see `crowdsim new auction`
suppliers:          # noise is the share of wrong labels; leave out `capacity` for no limit
  specialists: {noise: 5%, price: 1.00, capacity: 80}
  agency: {noise: 15%, price: 0.47, capacity: 120}
  crowd: {noise: 30%, price: 0.16, capacity: 300}
  own staff: {noise: 2%, price: 3.00, in_house: true}
