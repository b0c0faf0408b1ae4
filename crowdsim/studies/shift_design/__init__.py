"""Which shifts to run, and with how many posts. A solver does the covering, and the simulation the judging.

docs/rosters.md gives the method. `search.py` joins this folder to a plan's search.

| module | its job |
|---|---|
| `workload` | the work that comes to a group in each hour, and which days are alike |
| `menu`, `naming` | the shifts that a group may work, as arrays; chosen shifts as a scenario's keys |
| `cover` | the cheapest shifts that cover a need: the integer programme |
| `design`, `ranges` | each group's covers for more and more need; those covers as one more key of a plan |
| `refusals` | hours that no rota in range can cover |
| `rotas`, `lateness`, `moves` | all posts as one array; how late a nearby rota would be; the cheapest that should do |
| `improvement` | simulating what the moves propose, and going on from there |
| `erlang`, `comparison` | the rota that Erlang C gives; the plan beside it |
"""
