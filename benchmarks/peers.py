"""The other libraries' Shapley estimators, which run in a process of their own."""

import os
import pickle
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

PEERS = (
    "LeverageSHAP",
    "OddSHAP",
    "RegressionMSR",
    "ProxySPEX",
    "ShaplEIG",
    "shap Kernel",
    "shap Permutation",
)


class PeerResult(NamedTuple):
    values: np.ndarray
    own_seconds: float
    """Processor time outside the model."""
    evaluations: int


class Peers:
    def __init__(self, python: str) -> None:
        """``python`` is an interpreter that has ``peer_requirements.txt`` installed."""
        self._process = subprocess.Popen(
            [python, "-I", Path(__file__).with_name("peer_worker.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OMP_NUM_THREADS": "1"},
        )

    def run(
        self,
        name: str,
        box: Callable[[np.ndarray], np.ndarray],
        players: int,
        budget: int,
        seed: int,
        patience: float,
    ) -> PeerResult:
        """It raises TimeoutError once the peer's own time passes ``patience`` seconds."""
        assert self._process.stdout
        self._send((name, players, budget, seed, patience))
        evaluations = 0
        while True:
            kind, content = pickle.load(self._process.stdout)
            if kind == "too slow":
                raise TimeoutError
            if kind == "done":
                return PeerResult(content[0], content[1], evaluations)
            evaluations += len(content)
            self._send(box(content))

    def close(self) -> None:
        self._send(None)
        self._process.wait()

    def _send(self, message: Any) -> None:
        assert self._process.stdin
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()
