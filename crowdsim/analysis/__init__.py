"""Records to measures, intervals, verdicts and the bipartite graph."""
