"""What the Python benchmarks share."""

import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ASSETS = ROOT / "assets"


def median_ms(job: Callable[[], object], seconds: float) -> float:
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end or len(times) < 3:
        job()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def time_in_turns(jobs: Sequence[Callable[[], object]], seconds: float, turns: int = 5) -> list[float]:
    """Each job's median milliseconds. They take turns, so a machine whose speed drifts treats them alike."""
    rounds = [[median_ms(job, seconds / turns / len(jobs)) for job in jobs] for _ in range(turns)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]
