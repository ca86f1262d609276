"""Times tessera.render beside the C++ call, as tessera-bench times it, at 128 x 128.

Python's time includes making a new array for each picture. The exit status is 1 if a ratio is above --most.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import ASSETS, ROOT, median_ms

import tessera

TURNS = 7
TURN_SECONDS = 0.25


def compare(path: Path, bench: Path) -> tuple[float, float]:
    """The median milliseconds of a call from C++ and from Python."""
    scene = tessera.load(path)
    scene.size = (128, 128)
    own_times, python_times = [], []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scene.json")
        scene.save(file)
        for _ in range(TURNS):
            python_times.append(median_ms(lambda: tessera.render(scene), TURN_SECONDS))
            frames = max(round(1000 * TURN_SECONDS / python_times[-1]), 3)
            report = subprocess.check_output([bench, file, "--frames", str(frames), "--json"], text=True)
            own_times.append(json.loads(report.splitlines()[-1])["median_ms"])
    return statistics.median(own_times), statistics.median(python_times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "scenes", nargs="*", type=Path, default=[ASSETS / "meshes/vase.ply", ASSETS / "demo.json"]
    )
    parser.add_argument("--bench", type=Path, default=ROOT / "build/bin/tessera-bench")
    parser.add_argument("--most", type=float, default=1.1)
    options = parser.parse_args()

    worst = 0.0
    for path in options.scenes:
        own_ms, python_ms = compare(path, options.bench)
        worst = max(worst, python_ms / own_ms)
        print(f"{path.name}: C++ {own_ms:.3f} ms, Python {python_ms:.3f} ms, ratio {python_ms / own_ms:.2f}")
    return int(worst > options.most)


if __name__ == "__main__":
    sys.exit(main())
