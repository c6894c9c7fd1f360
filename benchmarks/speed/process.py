"""Run a Python process, and measure its time and memory together with its workers'."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import NamedTuple

import psutil

_INTERVALS_PER_RUN = 50
_MIN_INTERVAL, _MAX_INTERVAL = 0.005, 0.1


class Run(NamedTuple):
    """The resource usage and standard output of one process."""

    seconds: float
    cores: float
    """CPU time over wall time."""
    peak_mb: float
    """The largest sum of the resident memory of the process and its children."""
    output: bytes

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_mb:,.0f} MB"


def run_ontobuild(*arguments: str | Path, cache: Path, cwd: Path | None = None) -> Run:
    """Run a command in the directory `cwd`, with `cache` as ONTOBUILD_CACHE."""
    return run_python("-m", "ontobuild", *arguments, cwd=cwd, ONTOBUILD_CACHE=str(cache))


def run_python(*arguments: str | Path, cwd: Path | None = None, **environment: str) -> Run:
    """Run Python in the directory `cwd` with added `environment`, or raise CalledProcessError."""
    command, ended = [sys.executable, *arguments], Event()
    start = time.perf_counter()
    with (
        subprocess.Popen(
            command, cwd=cwd, env=os.environ | environment, stdout=subprocess.PIPE
        ) as process,
        ThreadPoolExecutor(1) as sampler,
    ):
        usage = sampler.submit(_sample_usage, psutil.Process(process.pid), start, ended)
        try:
            output, _ = process.communicate()
            seconds = time.perf_counter() - start
        finally:
            ended.set()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    cpu_seconds, peak = usage.result()
    return Run(seconds, cpu_seconds / seconds, peak / 1e6, output)


def _sample_usage(process: psutil.Process, start: float, ended: Event) -> tuple[float, int]:
    """Return CPU seconds and peak bytes. The interval grows with the run, to bound overhead."""
    cpu: dict[int, float] = {}
    peak = 0
    while not ended.is_set():
        with suppress(psutil.NoSuchProcess):
            processes = [process, *process.children()]
            peak = max(peak, sum(member.memory_info().rss for member in processes))
            cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in processes}
        interval = (time.perf_counter() - start) / _INTERVALS_PER_RUN
        ended.wait(min(max(interval, _MIN_INTERVAL), _MAX_INTERVAL))
    return sum(cpu.values()), peak
