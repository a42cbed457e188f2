"""Data sets, measures, experiments, training and benchmarks."""
