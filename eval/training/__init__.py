"""Fitting the weights that ship, and users' own."""
