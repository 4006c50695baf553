"""Time and peak memory to load a 50 MB table, in each format, each in a process of its own.

The table repeats the rows of ``--table``, which should have texts, labels and rationales, as the
training file of Tweet Sentiment Extraction has. ``--against`` names the folder that holds another
version's ``wordshap`` folder, which is then timed on the same files.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

_TABLE_BYTES = 50_000_000
_HERE = Path(__file__).parents[2]
# It uses only what every version has. Peak memory is read from /proc, because getrusage would
# count the parent's too.
_MEASURE = """
import json, re, sys, time, warnings
import wordshap.data
warnings.simplefilter("ignore")
started, processor_started = time.perf_counter(), time.process_time()
examples = wordshap.data.load_dataset(sys.argv[1])
seconds, processor = time.perf_counter() - started, time.process_time() - processor_started
kibibytes = int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1])
print(json.dumps([len(examples), seconds, processor, kibibytes * 1024 / 1e6]))
"""


def _write(source: Path, path: Path) -> None:
    """The same rows in the format of ``path``'s ending. As CSV they take 50 MB."""
    rows = pd.read_csv(source, dtype=str, keep_default_na=False)
    rows = rows.drop(columns=[name for name in rows if name.lower() in ("id", "textid")])
    copies = _TABLE_BYTES / len(rows.to_csv(index=False).encode())
    table = pd.concat([rows] * math.ceil(copies)).head(round(copies * len(rows)))
    if path.suffix == ".jsonl":
        table.to_json(path, orient="records", lines=True)
    elif path.suffix == ".parquet":
        table.to_parquet(path, index=False)
    elif path.suffix == ".xlsx":
        table.to_excel(path, index=False)
    else:
        table.to_csv(path, index=False)


def _measure(path: Path, package_parent: Path) -> str:
    result = subprocess.run(
        [sys.executable, "-c", _MEASURE, path],
        env=os.environ | {"PYTHONPATH": str(package_parent.resolve())},
        cwd=path.parent,
        capture_output=True,
        text=True,
    )
    if result.returncode:
        return f"failed: {result.stderr.strip().splitlines()[-1][:60]} | | |"
    count, seconds, processor_seconds, megabytes = json.loads(result.stdout)
    return f"{count:,} | {seconds:.1f} s | {processor_seconds:.1f} s | {megabytes:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", type=Path, required=True)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--formats", nargs="+", default=["csv", "jsonl", "parquet", "xlsx"])
    arguments = parser.parse_args()
    versions = {"this": _HERE} | ({"other": arguments.against} if arguments.against else {})
    print("| Format | Version | Texts | Time | Processor time | Peak memory |")
    with tempfile.TemporaryDirectory() as folder:
        for ending in arguments.formats:
            path = Path(folder) / f"table.{ending}"
            _write(arguments.table, path)
            for version, parent in versions.items():
                print(f"| {ending} | {version} | {_measure(path, parent)} |", flush=True)


if __name__ == "__main__":
    main()
