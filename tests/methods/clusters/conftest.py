import numpy as np
import pytest

from benchmarks.crowds import HumanLike
from crowddesk.api.driver import run
from crowddesk.methods.clusters.planner import plan
from crowddesk.methods.planning import Settings


@pytest.fixture(scope="session")
def kinds():
    """A noisy crowd that sees `k` equal groups, and each item's group."""

    def make(n, k, seed=0, gap=5.0):
        truth = np.arange(n) % k
        return HumanLike(np.eye(k)[truth] * gap**0.5, seed), truth

    return make


@pytest.fixture(scope="session")
def answered(kinds):
    """A finished job of 60 items in three groups, and each item's group."""
    crowd, truth = kinds(60, 3)
    return run(plan, 60, Settings(budget=360), crowd.odd_one_out, crowd.nearest), truth
