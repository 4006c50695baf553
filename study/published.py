"""The figures that Alexander (2023) reports, to set ours beside."""

PERCENTILES = {"cnn": 75.71, "lstm": 79.11, "transformer": 85.47}
"""Table 5.1."""

# Tables 5.3 and 5.4: intrinsic, zero_intrinsic and p, for CNN, LSTM and Transformer. Table 5.2
# repeats the first two rows, with the Transformer's two F1 values the other way round.
_TESTS = {
    "accuracy": ((0.772, 0.770, 0.67), (0.718, 0.718, 0.95), (0.759, 0.755, 0.46)),
    "f1_1": ((0.131, 0.140, 0.011), (0.176, 0.173, 0.163), (0.143, 0.148, 0.092)),
    "f1_2": ((0.122, 0.136, 0.017), (0.169, 0.170, 0.859), (0.136, 0.141, 0.265)),
    "f1_5": ((0.116, 0.134, 0.017), (0.144, 0.145, 0.791), (0.133, 0.138, 0.389)),
    "f1_10": ((0.116, 0.135, 0.013), (0.138, 0.135, 0.627), (0.134, 0.138, 0.406)),
    "f1_20": ((0.116, 0.135, 0.013), (0.137, 0.132, 0.396), (0.135, 0.139, 0.459)),
    "f1_50": ((0.117, 0.135, 0.015), (0.137, 0.133, 0.449), (0.136, 0.140, 0.435)),
    "top_1": ((0.100, 0.114, 0.001), (0.142, 0.150, 0.331), (0.166, 0.169, 0.651)),
    "top_5": ((0.098, 0.110, 0.000), (0.145, 0.149, 0.308), (0.144, 0.147, 0.482)),
    "top_10": ((0.096, 0.105, 0.000), (0.133, 0.136, 0.280), (0.135, 0.133, 0.470)),
    "top_20": ((0.093, 0.099, 0.000), (0.123, 0.124, 0.807), (0.122, 0.121, 0.592)),
}
PIPELINES = {"BERT-to-BERT": (0.860, 0.145), "Lehman et al. 2019": (0.750, 0.139)}
"""Table 5.2's accuracy and F1 of ERASER's own two pipelines."""

PREDICTORS = (
    "intercept",
    "batch_size",
    "selection",
    "continuity",
    "dropout",
    "embedding_size",
    "glove",
    "input_size",
)
# Tables 5.5 to 5.10: R squared, then the coefficients, t-values and p-values of PREDICTORS.
REGRESSIONS = {
    ("cnn", "accuracy"): (
        0.504,
        (0.7351, -0.0001, -0.0636, 0.0030, 0.0484, 7.801e-5, -0.0504, 7.474e-5),
        (27.269, -0.607, -1.345, 0.209, 1.787, 1.469, -7.444, 2.800),
        (0.000, 0.546, 0.183, 0.835, 0.078, 0.146, 0.000, 0.007),
    ),
    ("cnn", "f1_share_1"): (
        0.382,
        (0.1433, 6.276e-5, -0.0428, -0.0039, 0.0155, 5.738e-6, 0.0255, -5.171e-5),
        (6.912, 0.374, -1.179, -0.358, 0.746, 0.140, 4.897, -2.519),
        (0.000, 0.709, 0.243, 0.722, 0.458, 0.889, 0.000, 0.014),
    ),
    ("transformer", "accuracy"): (
        0.335,
        (0.7506, -0.0002, -0.0592, 0.0207, 0.0009, 0.0002, -0.0481, 8.009e-5),
        (32.212, -0.601, -0.552, 1.517, 0.020, 3.049, -4.385, 1.981),
        (0.000, 0.551, 0.584, 0.136, 0.984, 0.004, 0.000, 0.053),
    ),
    ("transformer", "f1_share_1"): (
        0.418,
        (0.1746, -0.0004, 0.0139, 0.0073, 0.0272, 6.103e-6, 0.0187, -0.0001),
        (10.107, -1.841, 0.174, 0.718, 0.832, 0.162, 2.302, -3.934),
        (0.000, 0.072, 0.862, 0.476, 0.409, 0.872, 0.026, 0.000),
    ),
    ("lstm", "accuracy"): (
        0.491,
        (0.6617, 1.018e-5, 0.0306, 0.0128, 0.0430, 2.787e-5, 0.0193, 0.0002),
        (27.251, 0.161, 0.965, 0.787, 1.788, 0.340, 1.560, 2.257),
        (0.000, 0.874, 0.345, 0.440, 0.088, 0.737, 0.133, 0.034),
    ),
    ("lstm", "f1_share_1"): (
        0.479,
        (0.1831, 4.631e-5, 0.0025, -0.0110, -0.0051, 5.975e-5, -0.0060, -0.0002),
        (11.870, 1.150, 0.122, -1.069, -0.332, 1.147, -0.765, -3.195),
        (0.000, 0.263, 0.904, 0.296, 0.743, 0.264, 0.452, 0.004),
    ),
}


def published_test(body: str, metric: str) -> dict[str, float]:
    """The thesis's two means and p, for the scores that it has."""
    row = _TESTS.get(metric.replace("_share", ""))
    names = ("thesis_intrinsic", "thesis_zero_intrinsic", "thesis_p")
    return dict(zip(names, row[list(PERCENTILES).index(body)], strict=True)) if row else {}


def f1_figures(threshold: int) -> list[float]:
    """The F1 at one threshold, for both arms of every architecture."""
    return [figure for *arms, _p in _TESTS[f"f1_{threshold}"] for figure in arms]


def glove_effect(body: str, metric: str) -> dict[str, float]:
    """GloVe's coefficient in the regression of a score, and its p, where the thesis has one."""
    if (body, metric) not in REGRESSIONS:
        return {}
    _, coefficients, _, p_values = REGRESSIONS[body, metric]
    place = PREDICTORS.index("glove")
    return {"thesis_difference": coefficients[place], "thesis_p": p_values[place]}
