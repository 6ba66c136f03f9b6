"""A figure with its 95% interval."""

import math
from dataclasses import dataclass

Z_95 = 1.96


@dataclass(frozen=True)
class Interval:
    """All three figures are NaN while there is too little to go on."""

    value: float
    low: float
    high: float
    count: int
    """How many images the figure rests on."""

    @property
    def known(self) -> bool:
        return not math.isnan(self.value)


def unknown(count: int = 0) -> Interval:
    return Interval(math.nan, math.nan, math.nan, count)


def wilson(rate: float, trials: float, count: int, z: float = Z_95) -> Interval:
    """Wilson's interval for a rate that is as precise as one measured on `trials` independent trials."""
    if trials <= 0:
        return unknown(count)
    rate = min(max(float(rate), 0.0), 1.0)
    centre = (rate * trials + z * z / 2) / (trials + z * z)
    half = z * math.sqrt(rate * (1 - rate) * trials + z * z / 4) / (trials + z * z)
    return Interval(rate, max(min(centre - half, rate), 0.0), min(max(centre + half, rate), 1.0), count)
