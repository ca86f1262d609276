"""Writes a COCO and BOP data set on a Ray cluster, with the bytes that one process would write.

    python examples/ray_data_set.py examples/table-top.json set --frames 200

It starts a cluster on this machine, unless --address names one. The folder must be on a disk that all nodes
share.
"""

import argparse
import os
import random
import site
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import tessera

# Send no statistics, and keep a cluster of our own on loopback. Ray reads the second when it is imported.
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
if not any(word.startswith("--address") for word in sys.argv):
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"

import ray

Frames = list[dict[str, Any]]


def random_frames(scene: tessera.Scene, count: int) -> Frames:
    numbers = random.Random(1)

    def pose() -> dict[str, list[float]]:
        place = [numbers.uniform(-0.3, 0.3), numbers.uniform(0.05, 0.2), numbers.uniform(-0.2, 0.2)]
        return {"translate": place, "rotate": [numbers.uniform(0, 360) for _ in range(3)]}

    return [{"objects": {each.name: pose() for each in scene.objects if each.category}} for _ in range(count)]


def write_shard(scene: tessera.Scene, frames: Frames, folder: Path, shard: tuple[int, int]) -> int:
    """A shard that is run again keeps the frames that it had finished."""
    names = {"bop": "train/000000", "bop_models": "models", "coco": "coco.json"}
    paths: dict[str, Any] = {option: folder / name for option, name in names.items()}
    return tessera.datasets.write(scene, frames, **paths, shard=shard, resume=True).written


def write_shard_on_one_core(*arguments: Any) -> int:
    tessera.set_num_threads(1)
    return write_shard(*arguments)


def start_shards(scene: tessera.Scene, frames: Frames, folder: Path, count: int) -> list[Any]:
    """Ray runs a shard again if its worker dies. The last to finish writes the JSON files."""
    task = ray.remote(num_cpus=1, max_retries=5)(write_shard_on_one_core)
    shared = ray.put(scene), ray.put(frames)
    return [task.remote(*shared, folder.resolve(), (index, count)) for index in range(count)]


@contextmanager
def local_cluster(cores: int | None = None) -> Iterator[None]:
    # Even with statistics off, Ray asks the clouds' metadata servers where it is, unless it finds this file.
    with tempfile.TemporaryDirectory() as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        with mock.patch.dict(os.environ, HOME=home, PYTHONUSERBASE=site.getuserbase()):
            context = ray.init("local", num_cpus=cores, include_dashboard=False)
        with context:
            yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--frames", type=int, default=200)
    parser.add_argument("--shards", type=int, default=8)
    parser.add_argument("--address")
    options = parser.parse_args()

    scene = tessera.load(options.scene)
    frames = random_frames(scene, options.frames)
    with ray.init(options.address) if options.address else local_cluster():
        written = ray.get(start_shards(scene, frames, options.folder, options.shards))
    print(f"wrote {sum(written)} frames to {options.folder}")


if __name__ == "__main__":
    main()
