"""The cheapest settings that meet every target. docs/planning.md gives the method; `study.py` is the place to start.

| module | its job |
|---|---|
| `rota`, `headcount` | the posts that a plan can change, and how many the demand seems to ask for |
| `criteria` | what is minimised, and which guards are on |
| `rules`, `ranges` | which keys are searched, over which values |
| `trials` | simulating one plan |
| `requirements`, `guards`, `blocks`, `year`, `safety`, `assessment` | whether it is good enough |
| `moves`, `price`, `harm`, `race` | which plans to try next; which is cheaper; how many runs each deserves |
| `search` | finding the cheapest |
| `confirmation` | proving it on fresh seeds |
| `planner`, `waivers` | all that under one policy; again, if a guard cannot be kept |
| `margins`, `trade_off` | how near the edge a plan is; what it gives up |
| `obstacles`, `skills` | why there is none; which class has too few who can take it |
| `search_warnings` | what the search could not use |
| `people` | the head count and roster for the plan's posts, and its results by hour |
| `forecast` | how much work is to come |
"""
