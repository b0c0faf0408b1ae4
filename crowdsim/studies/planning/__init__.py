"""The cheapest settings that meet every target. docs/planning.md gives the method; `study.py` is the place to start.

| module | its job |
|---|---|
| `criteria` | what is minimised, and which guards are on |
| `rota`, `rounds` | the posts, and on a map the intervals, that a plan can change |
| `trials` | simulating one plan |
| `judging/` | whether it is good enough |
| `searching/` | finding the cheapest |
| `confirmation` | proving it on fresh seeds |
| `planner`, `waivers` | all that under one policy; again, if a guard cannot be kept |
| `explaining/` | how near the edge a plan is, what it gives up, whom it employs, or why there is none |
"""
