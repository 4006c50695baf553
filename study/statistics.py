"""Paired tests, Holm's correction and regressions."""

import numpy as np
import pandas as pd

from ..evaluation import mean_interval

SIGNIFICANT = 0.05


def paired(first: pd.Series, second: pd.Series) -> dict[str, float]:
    """The mean of first less second, its 95% interval, Cohen's d_z, and the paired t-test's p."""
    from scipy.stats import ttest_1samp

    differences = (first - second).dropna()
    mean, low, high = mean_interval(differences)
    varies = differences.std() > 1e-12
    return {
        "difference": mean,
        "low": low,
        "high": high,
        "effect_size": mean / differences.std() if varies else np.nan,
        "p": ttest_1samp(differences, 0).pvalue if varies else np.nan,
        "n": len(differences),
    }


def unpaired(first: pd.Series, second: pd.Series) -> dict[str, float]:
    """The mean of first less that of second, with the 95% interval and p of Welch's t-test."""
    from scipy.stats import ttest_ind

    first, second = first.dropna(), second.dropna()
    figures = dict.fromkeys(("low", "high", "p"), np.nan)
    if min(first.nunique(), second.nunique()) > 1:
        test = ttest_ind(first, second, equal_var=False)
        low, high = test.confidence_interval()
        figures = {"low": low, "high": high, "p": test.pvalue}
    return {"difference": first.mean() - second.mean(), **figures}


def holm(p: pd.Series) -> pd.Series:
    """Holm's adjusted p-values. A test that could not be made is not in the family."""
    from statsmodels.stats.multitest import multipletests

    made = p.dropna()
    adjusted = multipletests(made, method="holm")[1] if len(made) else []
    return pd.Series(adjusted, made.index, dtype=float).reindex(p.index)


def regression(predictors: pd.DataFrame, outcome: pd.Series) -> pd.DataFrame:
    """Least squares, one row per predictor. A redundant predictor has no figures."""
    from statsmodels.regression.linear_model import OLS

    design = pd.DataFrame({"intercept": 1.0}, predictors.index)
    for name, column in predictors.astype(float).items():
        if np.linalg.matrix_rank(wider := design.assign(**{str(name): column})) > design.shape[1]:
            design = wider
    columns = ["coefficient", "standard_error", "t", "p", "r_squared"]
    table = pd.DataFrame(np.nan, ["intercept", *predictors], columns)
    if len(design) > design.shape[1] and outcome.std() > 0:
        fit = OLS(outcome, design).fit()
        for name, figures in zip(
            columns, (fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.rsquared), strict=True
        ):
            table[name] = figures
    return table.rename_axis("predictor").reset_index().assign(n=len(design))


def importance(predictors: pd.DataFrame, outcome: pd.Series) -> pd.DataFrame:
    """As Weights & Biases gave the thesis: a random forest's importances, and correlations."""
    from sklearn.ensemble import RandomForestRegressor

    varied = predictors.loc[:, predictors.nunique() > 1].astype(float)
    forest = RandomForestRegressor(random_state=0).fit(varied, outcome)
    figures = {"importance": forest.feature_importances_, "correlation": varied.corrwith(outcome)}
    return pd.DataFrame(figures).rename_axis("parameter").reset_index()
