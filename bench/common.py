"""What the benchmarks share: reading labelled data, and timing a command on one core."""

import gzip
import json
import os
import subprocess
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def load(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write_texts(path: Path, texts: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps({"text": text}) + "\n" for text in texts)


def use_one_core() -> None:
    """Pin this process, and so its children."""
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def peak_memory(command: Sequence[str | Path]) -> float:
    """Return a command's peak memory in MB. GNU time starts it, since a child of this process would inherit our peak."""
    done = subprocess.run(["time", "--format", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    return int(done.stderr.split()[-1]) / 1024


def run(command: Sequence[str | Path], env: dict[str, str] | None = None) -> float:
    """Run a command, and return its seconds."""
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=os.environ | (env or {}), check=False)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"{command[0]} failed")
    return time.perf_counter() - start
