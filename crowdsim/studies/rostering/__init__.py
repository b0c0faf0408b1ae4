"""From posts to people: the smallest rolling roster. docs/rosters.md gives the method; start with `study.py`.

| module | its job |
|---|---|
| `duties` | the posts that a group must fill in a week |
| `rules` | a contract's rules and preferences, as the steps that one person may take from day to day |
| `flow` | how many people take each step, which CP-SAT decides |
| `cycles`, `spreading` | joining the steps into one roster; sharing its burdens evenly among the lines |
| `solver` | the smallest roster, and the rules that make it no smaller |
| `establishment` | the people to employ, and their pay |
| `pattern`, `absence` | what the roster is like to work; what unplanned absence leaves uncovered |
"""
