import numpy as np
import pytest

from eval.benchmarks.accuracy import calibration_error
from eval.training.scorers import Choice, fit, save
from qa.answering.scorer import read_scorer


def test_a_fitted_scorer_picks_the_right_row_and_survives_saving(tmp_path):
    rows = np.random.default_rng(0).normal(size=(200, 2, 5))
    choices = [Choice({"signal": signal, "noise": noise}, signal == signal.max()) for signal, noise in rows]
    save(fit(choices, ["signal", "noise"], units=2, decay=1e-3), tmp_path / "scorer.json")
    scorer = read_scorer(tmp_path / "scorer.json")
    assert np.mean([choice.right[scorer(choice.columns).argmax()] for choice in choices]) > 0.95


def test_a_scorer_that_abstains_gives_the_log_odds():
    choices = [Choice({"x": [0.0]}, [n % 4 == 0]) for n in range(100)]
    assert fit(choices, ["x"], units=0, decay=0, abstains=True)({"x": [0.0]}) == pytest.approx(np.log(1 / 3), abs=0.01)


def test_calibration_error_is_the_mean_gap_of_its_bins():
    assert calibration_error([0.1, 0.1, 0.9, 0.9], [False, False, True, False], bins=2) == pytest.approx(0.25)
