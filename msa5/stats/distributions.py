"""Tail areas and quantiles. SciPy loads on first use: a process that only shows results never needs it."""

from __future__ import annotations

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray


def normal_tail(z: float) -> float:
    return math.erfc(z / math.sqrt(2)) / 2


def normal_critical(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def beta_quantile(a: float, b: float, probability: float) -> float:
    from scipy.special import betaincinv

    return float(betaincinv(a, b, probability))


def chi2_tail(chi2: float, df: int) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(df, chi2))


def t_tail(t: float, df: int) -> float:
    from scipy.special import stdtr

    return float(stdtr(df, -t))


def log_normal_cdf(z: NDArray[np.float64]) -> NDArray[np.float64]:
    from scipy.special import log_ndtr

    return np.asarray(log_ndtr(z))
