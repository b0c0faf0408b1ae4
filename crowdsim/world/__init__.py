"""Who and what comes when, whatever the policy: tasks, people, visits and the random streams behind them."""
