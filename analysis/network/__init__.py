"""The consensus gene network of Rana et al. (2021)."""
