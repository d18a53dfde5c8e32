"""The three estimators on simulated crowds. The seeds are not those on which they were set."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from analysis.stats.estimators.multi import estimate_shares
from analysis.stats.estimators.scale import estimate_scores
from analysis.stats.estimators.single import estimate_labels
from analysis.stats.labels import count_votes
from tests.support.crowds import GRADES, multi_crowd, scale_crowd, single_crowd, table

SEED = 1_000
FOUR, TWELVE = list("0123"), [str(n) for n in range(12)]


@dataclass
class Kind:
    estimator: object
    options: list
    crowd: object
    any_answer: object
    bounds: tuple

    def fit(self, answers, *predictions):
        return self.estimator(answers, self.options, *predictions)

    def truth_as_predictions(self, truth):
        if self.estimator is estimate_labels:
            return 0.1 + 0.6 * pd.get_dummies(truth).astype(float)
        return truth

    def error(self, found, truth):
        if self.estimator is estimate_labels:
            return (found.idxmax(axis=1) != truth).mean()
        return np.sqrt(np.mean((found.to_numpy().squeeze() - truth.to_numpy()) ** 2))

    def plain(self, answers):
        if self.estimator is estimate_scores:
            return answers.groupby("item")[["answer"]].mean()
        return count_votes(answers, self.options).shares


TICKS = st.lists(st.sampled_from(TWELVE[:4]), min_size=1, unique=True)
SCALE = Kind(estimate_scores, GRADES, scale_crowd, st.sampled_from(GRADES), (1, 5))
SINGLE = Kind(estimate_labels, FOUR, single_crowd, st.sampled_from(FOUR), (0, 1))
MULTI = Kind(estimate_shares, TWELVE, multi_crowd, TICKS, (0, 1))
every_kind = pytest.mark.parametrize(
    "kind", [SCALE, SINGLE, MULTI], ids=["scale", "single", "multi"]
)
pytestmark = pytest.mark.filterwarnings("error")


@every_kind
def test_estimates_are_nearer_the_truth_than_plain_figures(kind):
    answers, truth = kind.crowd(SEED)
    assert kind.error(kind.fit(answers).estimate, truth) < 0.85 * kind.error(
        kind.plain(answers), truth
    )


@every_kind
def test_sparse_data_does_no_harm(kind):
    answers, truth = kind.crowd(SEED, items=500, raters=900, per_item=3)
    assert kind.error(kind.fit(answers).estimate, truth) <= kind.error(kind.plain(answers), truth)


@pytest.mark.parametrize("kind", [SCALE, MULTI], ids=["scale", "multi"])
@pytest.mark.parametrize("per_item", [2, 5, 12])
def test_intervals_cover_the_truth(kind, per_item):
    covered = []
    for seed in range(SEED, SEED + 3):
        answers, truth = kind.crowd(seed, items=200, raters=100, per_item=per_item)
        found, truth = kind.fit(answers), pd.DataFrame(truth).to_numpy()
        covered.append((found.low.to_numpy() <= truth) & (truth <= found.high.to_numpy()))
    assert 0.92 <= np.mean(covered) <= 0.98


@every_kind
def test_names_and_row_order_change_nothing(kind):
    answers, _ = kind.crowd(SEED, items=80)
    renamed = answers.assign(worker=[f"w{w * 7 % 41}" for w in answers["worker"]])
    shuffled = renamed.sample(frac=1, random_state=0)
    untouched = shuffled.copy()
    first, second = kind.fit(answers), kind.fit(shuffled)
    assert_frame_equal(first.estimate, second.estimate, atol=1e-4)
    assert_frame_equal(first.high, second.high, atol=1e-4)
    assert_frame_equal(shuffled, untouched)


@every_kind
def test_repeated_answers_by_one_person_count_once(kind):
    answers, _ = kind.crowd(SEED, items=50)
    again = answers.assign(answer=answers["answer"][::-1].to_numpy())
    assert_frame_equal(kind.fit(pd.concat([answers, again])).estimate, kind.fit(answers).estimate)


@every_kind
@given(data=st.data())
def test_any_small_table_gives_ordered_figures_within_bounds(kind, data):
    worker = st.sampled_from(["a", "b", "c", None])
    rows = data.draw(st.lists(st.tuples(st.integers(0, 4), worker, kind.any_answer), min_size=1))
    found = kind.fit(pd.DataFrame(rows, columns=["item", "worker", "answer"]))
    lowest, highest = kind.bounds
    assert found.estimate.index.tolist() == sorted({item for item, _, _ in rows})
    assert ((found.estimate >= lowest) & (found.estimate <= highest)).all(axis=None)
    assert np.isfinite(found.verdict).all(axis=None)
    assert np.isfinite(found.raters[["bias", "consistency"]]).all(axis=None)
    if found.undefined:
        assert found.low.isna().all(axis=None)
    else:
        assert ((lowest <= found.low) & (found.low <= found.estimate)).all(axis=None)
        assert ((found.estimate <= found.high) & (found.high <= highest)).all(axis=None)


@every_kind
def test_what_cannot_be_known_is_undefined_and_says_why(kind):
    answers, _ = kind.crowd(SEED, items=20)
    one_rater = kind.fit(answers.assign(worker="only"))
    unanimous = kind.fit(answers.assign(answer=[answers["answer"][0]] * len(answers)))
    assert one_rater.undefined == "no unit was answered by two people"
    assert unanimous.undefined == "no variation"
    assert kind.fit(answers[:0]).undefined == "no answers"
    for found in (one_rater, unanimous):
        assert found.estimate.notna().all(axis=None)
        assert found.high.isna().all(axis=None)
        assert found.raters.empty


def test_one_unit_gets_its_mean_and_a_wide_interval():
    found = estimate_scores(table(0, ["a", "b", "c"], [2, 3, 5]), GRADES)
    assert found.estimate.iloc[0, 0] == pytest.approx(10 / 3, abs=0.1)
    assert found.high.iloc[0, 0] - found.low.iloc[0, 0] > 2.5


@every_kind
def test_answers_need_no_workers(kind):
    answers, truth = kind.crowd(SEED)
    found = kind.fit(answers.drop(columns="worker"))
    assert set(found.n) == {5}
    assert found.raters.empty
    assert kind.error(found.estimate, truth) < 1.05 * kind.error(kind.plain(answers), truth)


@every_kind
def test_skilful_predictions_help_and_reach_unjudged_items(kind):
    answers, truth = kind.crowd(SEED, per_item=3)
    judged = answers[answers["item"] < 280]
    human, assisted = kind.fit(judged), kind.fit(judged, kind.truth_as_predictions(truth))
    assert assisted.skill > 0.3
    assert assisted.n[280:].tolist() == [0] * 20
    assert kind.error(assisted.estimate, truth) < 0.7 * kind.error(human.estimate, truth[:280])


@every_kind
@pytest.mark.parametrize("spoil", ["shuffled", "constant", "reversed", "elsewhere"])
def test_useless_predictions_change_nothing(kind, spoil):
    answers, truth = kind.crowd(SEED, items=150)
    good = kind.truth_as_predictions(truth)
    useless = {
        "shuffled": good.sample(frac=1, random_state=0).set_axis(good.index),
        "constant": good * 0 + 0.3,
        "reversed": 1 - good,
        "elsewhere": good.set_axis(good.index + 999),
    }[spoil]
    assisted = kind.fit(answers, useless)
    assert assisted.skill == 0
    assert_frame_equal(assisted.estimate, kind.fit(answers).estimate)


@every_kind
@pytest.mark.parametrize("careless", ["random", "constant"])
def test_a_careless_rater_is_the_least_consistent(kind, careless):
    sound = {"spam": 0, "quirks": 0.3} if kind is SINGLE else {}
    answers, _ = kind.crowd(SEED, items=200, raters=8, **sound)
    given = answers["answer"].sample(200, random_state=0).tolist()
    theirs = table(range(200), 99, given if careless == "random" else given[:1] * 200)
    consistency = kind.fit(pd.concat([answers, theirs])).raters["consistency"]
    assert consistency.idxmin() == 99
    assert abs(consistency[99]) < 0.2


def test_a_generous_raters_bias_is_found_in_points():
    answers, _ = scale_crowd(SEED, raters=10, bias=0, skew=0)
    answers["answer"] += answers["worker"] == 3
    bias = estimate_scores(answers, [1, 6]).raters["bias"]
    assert bias[3] - bias.drop(3).mean() == pytest.approx(1, abs=0.15)


def test_units_that_divide_people_get_wider_intervals():
    split = np.random.default_rng(0).choice([1, 5], (30, 6))
    agreed = np.repeat([2, 3, 4] * 10, 6)
    answers = table(np.repeat(range(60), 6), np.tile(range(6), 60), [*split.ravel(), *agreed])
    margin = estimate_scores(answers, GRADES).verdict[""]
    assert margin[:30].mean() > 1.5 * margin[30:].mean()


def test_turning_a_scale_round_turns_the_estimates_round():
    answers, _ = scale_crowd(SEED, items=60)
    turned = estimate_scores(answers.assign(answer=30 - 10 * answers["answer"]), [-20, 20])
    assert_frame_equal(turned.low, 30 - 10 * estimate_scores(answers, GRADES).high)


def test_single_choice_finds_a_raters_favourite_and_gives_probabilities():
    answers, _ = single_crowd(SEED, raters=10)
    answers.loc[(answers["worker"] == 0) & (answers["item"] % 2 == 0), "answer"] = "2"
    found = estimate_labels(answers, FOUR)
    assert found.raters["leans_to"][0] == "2"
    assert found.estimate.sum(axis=1).to_numpy() == pytest.approx(1)


def test_a_tie_between_strangers_stays_a_tie():
    found = estimate_labels(table(0, ["a", "b"], ["0", "1"]), FOUR)
    assert found.estimate["0"][0] == pytest.approx(found.estimate["1"][0])


def test_an_unknown_option_is_named():
    with pytest.raises(ValueError, match="cat is not one of the options"):
        estimate_labels(table(0, ["a"], ["cat"]), FOUR)


def test_a_tick_is_evidence_for_the_options_that_go_with_it():
    answers, _ = multi_crowd(SEED)
    related = table(900, range(100, 105), [["3", "6"]] * 5)
    unrelated = table(901, range(105, 110), [["4", "7"]] * 5)
    shares = estimate_shares(pd.concat([answers, related, unrelated]), TWELVE).estimate
    assert shares["0"][900] > shares["0"][901] + 0.1
    assert shares["1"][901] > shares["1"][900] + 0.1


def test_the_chance_of_passing_ag4_is_calibrated_and_neutral_yields():
    answers, truth = multi_crowd(SEED, items=800, raters=300)
    chances = estimate_shares(answers, TWELVE).ag4
    for low, high in ((0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1)):
        among = ((chances > low) & (chances <= high)).to_numpy()
        passed = (truth >= 0.4).to_numpy()[among].mean()
        assert passed == pytest.approx(chances.to_numpy()[among].mean(), abs=0.08)
    yielded = estimate_shares(answers, TWELVE, yielding=["0"]).ag4["0"]
    assert (yielded <= chances["0"] * (1 - chances["3"]) + 1e-12).all()


def test_a_rare_option_that_everyone_ticks_is_not_shrunk_away():
    ticked = np.random.default_rng(0).random(10_000) < 0.02
    ticked[:10] = True
    given = [["1"] if rare else ["0"] for rare in ticked]
    found = estimate_shares(table(np.arange(10_000) // 10, np.arange(10_000) % 50, given), FOUR)
    assert found.estimate["1"][0] > 0.7
    assert found.ag4["1"][0] > 0.95
    assert found.estimate["1"][1:].mean() == pytest.approx(0.02, abs=0.005)
