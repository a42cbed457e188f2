"""The genetic algorithm of Orăsan, Evans and Mitkov, over real-valued chromosomes."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

LIMIT = 3.0
"""Genes start, and mutate, uniformly between this and its negative."""
REACH = 0.25
"""How far past its parents a child's gene may fall, as a share of the distance between them."""


def roulette_wheel(fitness: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Chromosomes drawn in proportion to their fitness above a baseline.

    Counts of resolved pronouns differ by a few parts in a hundred, so without the baseline the wheel is nearly fair.
    """
    slices = (fitness - np.median(fitness)).clip(0) + 1e-9
    return random.choice(len(fitness), count, p=slices / slices.sum())


def intermediate_recombination(mothers: np.ndarray, fathers: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return mothers + random.uniform(-REACH, 1 + REACH, mothers.shape) * (fathers - mothers)


def uniform_mutation(chromosomes: np.ndarray, rate: float, random: np.random.Generator) -> np.ndarray:
    fresh = random.uniform(-LIMIT, LIMIT, chromosomes.shape)
    return np.where(random.random(chromosomes.shape) < rate, fresh, chromosomes)


def evolve(
    fitness: Callable[[np.ndarray], np.ndarray],
    genes: int,
    *,
    seed: int = 0,
    size: int = 100,
    generations: int = 100,
    mutation_rate: float = 0.01,
) -> np.ndarray:
    """The fittest chromosome found. `fitness` scores a whole population, one chromosome to a row."""
    random = np.random.default_rng(seed)
    population = random.uniform(-LIMIT, LIMIT, (size, genes))
    scores = fitness(population)
    for _ in range(generations):
        mothers, fathers = population[roulette_wheel(scores, 2 * (size - 1), random)].reshape(2, size - 1, genes)
        children = uniform_mutation(intermediate_recombination(mothers, fathers, random), mutation_rate, random)
        population = np.vstack([population[scores.argmax()], children])
        scores = fitness(population)
    return population[scores.argmax()]
