"""install.sh chooses PyTorch's build. Stand-ins play pip and the machine."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
(TORCH,) = (pin for pin in (ROOT / "requirements.txt").read_text().split() if "torch==" in pin)
OWN_INDEX = f"install --no-deps {TORCH}+cpu"
PYTORCH_INDEX = [
    "install uv",
    f"pip install --python BIN/python --torch-backend cpu --no-deps {TORCH}",
]
THE_REST = "install -r requirements.txt"


@pytest.mark.parametrize(
    ("machine", "size", "calls"),
    [
        ({}, "550 MB", [OWN_INDEX, THE_REST]),
        ({"FAILING": "+cpu"}, "550 MB", [OWN_INDEX, *PYTORCH_INDEX, THE_REST]),
        ({"FAILING": "cpu"}, "550 MB", [OWN_INDEX, *PYTORCH_INDEX]),
        ({"CARD": "true"}, "3.1 GB", [THE_REST]),
        ({"CARD": "true", "CUDA": "no"}, "550 MB", [OWN_INDEX, THE_REST]),
        ({"CUDA": "yes"}, "3.1 GB", [THE_REST]),
        ({"SYSTEM": "Darwin"}, "400 MB", [THE_REST]),
        ({"INSTALLED": f"{TORCH}+cu130"}, "350 MB", [THE_REST]),
    ],
)
def test_cuda_comes_only_where_it_is_wanted(tmp_path, machine, size, calls):
    stand_ins = {
        "uname": "echo ${SYSTEM:-Linux}",
        "nvidia-smi": "${CARD:-false}",
        "pip": '[ "$1" = freeze ] && { echo "$INSTALLED"; exit; }\n'
        'echo "$*"; ! echo "$*" | grep -q "${FAILING:-nothing}"',
    }
    stand_ins["uv"] = stand_ins["pip"]
    for name, script in stand_ins.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    environment = machine | {"PATH": f"{tmp_path}{os.pathsep}{os.defpath}"}
    result = subprocess.run(
        ["sh", ROOT / "install.sh", tmp_path / "pip"],
        env=environment,
        capture_output=True,
        text=True,
    )
    announcement, *made = result.stdout.replace(str(tmp_path), "BIN").splitlines()
    assert size in announcement and made == calls
    assert (result.returncode == 0) == (THE_REST in calls)
