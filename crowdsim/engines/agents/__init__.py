"""The model of record: SimPy processes for the predictors and the dispatcher."""
