"""The cheapest settings that meet every target. docs/planning.md gives the method; `study.py` is the place to start.

| module | its job |
|---|---|
| `rota`, `headcount` | the posts that a plan can change, and how many the demand seems to ask for |
| `ranges` | which keys are searched, over which values |
| `trials`, `requirements` | simulating one plan; whether it is good enough |
| `moves`, `price`, `race` | which plans to try next; which is cheaper; how many runs each deserves |
| `search` | finding the cheapest |
| `confirmation` | proving it on fresh seeds |
| `margins`, `obstacles` | how near the edge a plan is; why there is none |
| `forecast` | how much work is to come |
"""
