# How many labels to buy, and from whom, to train a yes-or-no classifier at least cost.
# The suppliers and their figures are illustrative: put in your own.
#
# Shares may be written 0.1 or 10%. Prices are plain numbers, all in one currency.
# After an edit, run: crowdsim buy FILE
name: Training labels from four suppliers

goal:
  error: 10%             # the learnt rule may be wrong on at most this share of items
  risk: 5%               # the chance that you accept of its being worse than that
  # How many rules the true one is among, such as 100 possible cut-offs of a score. A rough figure will do:
  # 1,000 in place of 100 asks for only 30% more evidence.
  candidates: 100
  # Or delete `candidates`, and have the rules counted and tried on a CSV or Excel file of your own items:
  # table: items.csv     # beside this file, with a row for each item
  # truth: faulty        # its column of right answers
  # rules: stumps        # thresholds (yes from some value up), intervals (yes between two values),
  #                      # or stumps (yes above or below a value, in whichever column is best)

# posted: the cheapest mix, at the prices below.
# vcg:    the prices are sealed bids, and winners are paid so that asking their true cost earns them most.
# noar:   everything from the one supplier that is best value, whatever its capacity.
# If you cannot measure the suppliers' noise, start instead from: crowdsim new auction
mechanism: posted

# The proof of how many labels are enough. chernoff asks for fewest, but you may have to weight each supplier's
# labels in training. If your software cannot, write unweighted. The report prices these and angluin_laird.
bound: chernoff

suppliers:               # with names that you choose. Ties go to the first listed
  specialists:
    noise: 5%            # the share of its labels that are wrong. Measure it on known answers, and round up
    price: 1.00          # for one label
    capacity: 80         # the most labels that it can deliver. Leave it out for no limit
  agency:
    noise: 15%
    price: 0.47
    capacity: 120
  crowd:
    noise: 30%
    price: 0.16
    capacity: 300
  own staff:
    noise: 2%
    price: 3.00
    in_house: true       # matters only under vcg: your own people do not bid, and are paid just their price

replications: 1000       # how often to simulate the purchase, to check the guarantee
