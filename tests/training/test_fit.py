import msgspec
import numpy as np
import pytest

from bertha_core.bots.evaluator.model import Model, Network, fitted_model
from bertha_core.engine.rules import Rules
from training import fit
from training.networks import Shape, fit_networks
from training.regression import choice_regression, logistic_regression, sigmoid
from training.samples import Sample, as_arrays


def test_a_seed_makes_the_same_weights_on_any_number_of_processes(monkeypatch):
    monkeypatch.setattr(fit, "_ROUNDS", (1.0,))
    first, again = (msgspec.json.encode(fit.fit(seed=1, games=1, jobs=jobs)) for jobs in (1, 2))
    assert first == again
    made = msgspec.json.decode(first, type=Model)
    assert len(made.contract.hand[0]) == len(fitted_model(Rules()).contract.hand[0])


def test_a_network_learns_the_chance_of_an_outcome_two_steps_ahead():
    random, lines = np.random.default_rng(1), []
    for _ in range(20_000):
        sign = random.choice((-1.0, 1.0))
        made = random.random() < 0.5 + 0.3 * sign
        steps = [Sample([step, sign], False, (0,) * 5, (1, 0, 0, 0, 0)) for step in (0, 1)]
        lines.append([*steps, Sample([], False, (made, 0, 0, 0, 0), (0,) * 5)])
    (network,) = fit_networks(as_arrays(lines), [Shape(False, 1, 2, range(1))], seed=1)
    log_odds = [network.predict(network.table_sums([0]), [sign])[0] for sign in (-1, 1)]
    assert sigmoid(np.array(log_odds)) == pytest.approx([0.2, 0.8], abs=0.03)


def test_a_network_keeps_what_its_prior_knows_and_its_own_samples_do_not_show():
    ending = Sample([], False, (0.5, 0, 0, 0, 0), (0,) * 5)
    lines = [[Sample([0, 0, 0], False, (0,) * 5, (1, 0, 0, 0, 0)), ending]] * 100
    prior = Network(((0.0,),) * 16, ((0.1,),) * 16, (0.0,) * 16, ((1.0,) * 16,), (0.0,))
    (network,) = fit_networks(as_arrays(lines), [Shape(False, 2, 3, range(1))], 1, [prior])
    assert network.predict(network.table_sums([0, 0]), [1]) == pytest.approx(
        prior.predict(prior.table_sums([0]), [1]), abs=0.05
    )


def test_the_regressions_find_the_weights_that_made_their_data():
    random, weights = np.random.default_rng(1), np.array([1.0, -0.5])
    features = random.normal(size=(4000, 2))
    answers = random.random(4000) < sigmoid(features @ weights)
    assert logistic_regression(features, answers) == pytest.approx(weights, abs=0.1)
    # A contest against an entrant whose features are all zero is the same question.
    contests = [
        (np.array([row, (0, 0)]), np.array([won, not won], float))
        for row, won in zip(features, answers, strict=True)
    ]
    assert choice_regression(contests) == pytest.approx(weights, abs=0.1)
