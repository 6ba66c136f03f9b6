import numpy as np
import pytest

from crowddesk.methods.labels import review
from crowddesk.methods.labels.accuracy import check_sample, growth_curve, held_out_accuracy
from crowddesk.methods.labels.estimate import estimate
from crowddesk.methods.labels.similar import similar_order
from tests.methods.labels.crowds import blobs, crowd, job, with_gold

ROWS = [
    (item, who, int(c))
    for item, row in enumerate(["000", "001", "01", "111", "110"])
    for who, c in enumerate(row)
]


def test_the_queue_holds_the_doubtful_without_gold():
    problem = with_gold(job(ROWS, 6), [4], 1)
    assert review.doubtful(problem, estimate(problem, "vote")).tolist() == [2, 1]


def test_gold_that_nobody_agrees_with_is_named():
    assert review.disputed_gold(with_gold(job(ROWS), [0, 1, 3], 1)).tolist() == [0]


def test_two_results_are_compared_on_labelled_images():
    before, after = estimate(job(ROWS, 6), "vote"), estimate(with_gold(job(ROWS, 6), [0, 5], 1), "vote")
    assert review.changed(before, after).tolist() == [0, 5]
    table = review.compare(before, after)
    assert table.sum() == 5 and table[0, 1] == 1


def test_a_threshold_trades_images_for_accuracy():
    curve = review.kept_curve(estimate(job(ROWS, 6), "vote"))
    assert curve.kept[[0, 60, 100]].tolist() == [5, 4, 2]
    assert curve.accuracy[[60, 100]] == pytest.approx([5 / 6, 1])


def test_a_check_covers_rare_classes_and_weights_them_back():
    seen = np.repeat([0, 1, 2], [900, 90, 10])
    truth = np.where(seen == 1, 2, seen)
    problem = crowd(seen, [0.0])
    result = estimate(problem)
    sample = check_sample(problem, result)
    assert len(set(sample.items)) == 50 and np.bincount(seen[sample.items])[2] >= 3
    assert sample.weights.sum() == pytest.approx(1000, rel=0.03)
    assert not held_out_accuracy(problem, sample).known
    figure = held_out_accuracy(with_gold(problem, sample.items, truth[sample.items]), sample)
    assert figure.value == pytest.approx(0.91, abs=0.02) and figure.count == 50 and figure.high < 1


@pytest.mark.parametrize("sizes", [[30], [49, 1, 1], [200, 1, 1, 1], [1] * 80])
def test_a_check_never_repeats_an_image(sizes):
    problem = job([(item, 0, true) for item, true in enumerate(np.repeat(range(len(sizes)), sizes))])
    assert len(set(check_sample(problem, estimate(problem)).items)) == min(50, sum(sizes))


def test_accuracy_grows_quickly_and_then_levels_off():
    growth = growth_curve(crowd(np.arange(200) % 4, [0.1] * 4))
    assert growth.answers[-1] == 800 and (np.diff(growth.accuracy) > 0).all()
    assert growth.accuracy[-1] - growth.accuracy[-2] < 0.05


def test_similar_images_end_up_together():
    truth = np.arange(300) % 5
    features = blobs(truth, 0.3)
    features[7] = 0
    order = similar_order(features, np.arange(300))
    assert sorted(order) == list(range(300)) and order[-1] == 7
    assert np.count_nonzero(np.diff(truth[order])) < 15
