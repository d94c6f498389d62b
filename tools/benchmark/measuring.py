"""Runs jobs in fresh processes, and watches their time and private memory (Linux only)."""

import os
import re
import select
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
# An installed package has its bytecode cached, so the checkout must too.
ENVIRONMENT = {**os.environ, "JAX_PLATFORMS": "cpu", "PYTHONDONTWRITEBYTECODE": ""}


class Cost(NamedTuple):
    seconds: float
    mib: float | None = None
    """Peak private memory above what the process held when the work began."""


def _private_mib(pid):
    return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def job(name, source, output, keep):
    output.unlink(missing_ok=True)
    os.sync()
    command = [sys.executable, "-m", "tools.benchmark.jobs", name, source, output]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(command, cwd=ROOT, env=ENVIRONMENT, **pipes) as child:
        if not child.stdout.readline():
            raise SystemExit(f"{name} failed to start")
        before = peak = _private_mib(child.pid)
        print("go", file=child.stdin)
        while not select.select([child.stdout], [], [], 0.005)[0]:
            peak = max(peak, _private_mib(child.pid))
        seconds = float(child.stdout.readline())
        peak = max(peak, _private_mib(child.pid))
        print("keep" if keep else "", file=child.stdin)
    return Cost(seconds, peak - before)


def process(arguments, output):
    with output.open("wb") as stdout:
        start = time.perf_counter()
        command = [sys.executable, *arguments]
        subprocess.run(command, cwd=ROOT, env=ENVIRONMENT, stdout=stdout, check=True)
        return Cost(time.perf_counter() - start)


def median(costs):
    memory = [cost.mib for cost in costs if cost.mib is not None]
    return Cost(statistics.median(cost.seconds for cost in costs), max(memory, default=None))
