"""How far a test score could be off through the luck of the test rows."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import norm

from svmlib.arrays import Array

RESAMPLES = 2000
MIN_GROUPS = 10  # fewer are too few to resample, so rows stand in for them
MIN_DIFFERENT = 6  # a fair coin gives even five wins to none, either way, more than 5% of the time


def compare(y: pd.Series, predicted: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """Each model's test score, with a 95% bootstrap interval from `low` to `high`.

    `predicted` has a column for each model. The score is the root mean squared error if y holds
    floats, and otherwise the balanced accuracy. `lead` is how much better the first model is, and
    has an interval too. All models are scored on the same resamples, which keep groups whole.
    """
    regression = y.dtype.kind == "f"
    each = np.array(predicted.sub(y, axis=0) ** 2 if regression else predicted.eq(y, axis=0), float)
    member = np.ones((1, len(y))) if regression else pd.get_dummies(y).to_numpy(float).T

    def score(weight: Array) -> Array:
        size = member @ weight
        mean = ((member @ (weight[:, None] * each))[size > 0] / size[size > 0, None]).mean(axis=0)
        return np.sqrt(mean) if regression else mean

    unit = groups.factorize()[0] if groups.nunique() >= MIN_GROUPS else np.arange(len(y))
    rng, n = np.random.default_rng(0), unit.max() + 1
    times_drawn = (np.bincount(rng.integers(n, size=n), minlength=n) for _ in range(RESAMPLES))
    seen = score(np.ones(len(y)))
    draws = np.array([score(times[unit].astype(float)) for times in times_drawn])
    low, high = np.percentile(draws, [2.5, 97.5], axis=0)
    if not regression:
        # A model with few mistakes has as few in every resample, which would feign certainty.
        # A mean of class shares varies like one share of this many rows.
        least, most = wilson(seen, len(member) ** 2 / (1 / member.sum(axis=1)).sum())
        varies = (predicted.nunique() > 1).to_numpy()  # a constant answer scores 1 / classes
        low = np.where(varies, np.minimum(low, least), seen)
        high = np.where(varies, np.maximum(high, most), seen)
    sign = -1 if regression else 1
    leads = np.percentile(sign * (draws[:, :1] - draws), [2.5, 97.5], axis=0)
    lead_low, lead_high = np.where(sign * (low == high) > 0, [low[0] - seen, high[0] - seen], leads)
    few = pd.DataFrame(each != each[:, :1]).groupby(unit).any().sum().to_numpy() < MIN_DIFFERENT
    lead_low[few], lead_high[few] = np.minimum(lead_low[few], 0), np.maximum(lead_high[few], 0)
    found = {"score": seen, "low": low, "high": high, "lead": sign * (seen[0] - seen)}
    return pd.DataFrame(found | {"lead_low": lead_low, "lead_high": lead_high}, predicted.columns)


def wilson(share: Any, n: Any) -> tuple[Array, Array]:
    """Wilson's 95% interval for a share that was seen in n rows."""
    k = norm.ppf(0.975) ** 2 / n
    centre, half = share + k / 2, np.sqrt(k * share * (1 - share) + k**2 / 4)
    return np.clip((centre - half) / (1 + k), 0, 1), np.clip((centre + half) / (1 + k), 0, 1)
