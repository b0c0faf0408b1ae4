"""The figures of Manino et al. (2019), and the study that they leave open."""
