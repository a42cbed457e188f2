"""Evaluating, tuning and training the resolvers of `coref`."""
