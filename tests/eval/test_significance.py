import numpy as np
import pytest

from eval.comparison import contrasts
from eval.significance import holm, interval, paired_p


@pytest.mark.parametrize(
    ("differences", "p"),
    [([], 1), ([0, 0, 1], 1), ([0.5] * 6 + [0] * 50, 2 / 64), ([1, 1, 1, -1], 10 / 16), ([1 / 3, 1 / 6, -1 / 2], 1)],
)
def test_few_changes_get_the_exact_p(differences, p):
    assert paired_p(differences, seed=0) == pytest.approx(p)


def test_many_changes_get_close_to_the_sign_test_and_never_zero():
    assert paired_p([1] * 20 + [-1] * 10, seed=0) == pytest.approx(0.0987, abs=0.01)
    assert paired_p([1] * 60, seed=0) == 0.0001


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([]) == []


def test_an_interval_is_close_to_the_normal_one():
    assert interval([0, 1] * 200, seed=0) == pytest.approx((0.451, 0.549), abs=0.006)
    assert interval([0.5], seed=0) == (0.5, 0.5)


def test_a_contrast_depends_on_the_seed_and_on_others_only_through_the_correction():
    baseline, one, other = np.random.default_rng(0).choice([0, 0.5, 1], (3, 40)).tolist()
    [alone] = contrasts(baseline, [one], seed=1)
    assert contrasts(baseline, [one], seed=1) == [alone] != contrasts(baseline, [one], seed=2)
    assert contrasts(baseline, [other, one], seed=1)[1]._replace(p=alone.p) == alone


def test_won_and_lost():
    [contrast] = contrasts([0, 0.5, 1, 1], [[1, 1, 0.5, 1]], seed=0)
    assert (contrast.difference, contrast.won, contrast.lost) == (0.25, 2, 1)
