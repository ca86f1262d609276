"""examples/ray_data_set.py, on a cluster of its own on loopback."""

import importlib.util
import os
import signal
import threading
import time
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

import tessera

FRAMES, SHARDS = 45, 3


@pytest.fixture
def example(assets: Path) -> ModuleType:
    """It is left out of sys.modules, so that workers are sent its functions and need not import it."""
    spec = importlib.util.spec_from_file_location("ray_data_set", assets.parent / "examples/ray_data_set.py")
    assert spec is not None
    assert spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_a_killed_worker_changes_no_byte(example: Any, assets: Path, tmp_path: Path) -> None:
    scene = tessera.load(assets.parent / "examples/table-top.json")
    frames = example.random_frames(scene, FRAMES)
    assert example.write_shard(scene, frames, tmp_path / "alone", (0, 1)) == FRAMES

    write_shard, killed = example.write_shard_on_one_core, tmp_path / "killed"
    part_way = tmp_path / "cluster/coco.json.frames/000018.jsonl"

    def kill_this_worker_part_way() -> None:
        while not part_way.exists():
            time.sleep(0.001)
        killed.touch()
        os.kill(os.getpid(), signal.SIGKILL)

    def write_shard_and_die_once(*arguments: Any) -> Any:
        if arguments[-1] != (1, SHARDS) or killed.exists():
            return write_shard(*arguments)
        killer = threading.Thread(target=kill_this_worker_part_way)
        killer.start()
        write_shard(*arguments)
        return killer.join()

    example.write_shard_on_one_core = write_shard_and_die_once
    with example.local_cluster(cores=2):
        assert example.ray.util.get_node_ip_address() == "127.0.0.1"
        written = example.ray.get(
            example.start_shards(scene, frames, tmp_path / "cluster", SHARDS), timeout=300
        )
    assert killed.exists()
    assert written[0] == written[2] == FRAMES // SHARDS > written[1]

    def contents(folder: Path) -> dict[Path, bytes]:
        """A kill may leave a hidden temporary file."""
        return {
            file.relative_to(folder): file.read_bytes() for file in folder.rglob("[!.]*") if file.is_file()
        }

    assert contents(tmp_path / "cluster") == contents(tmp_path / "alone")
    assert Path("coco.json") in contents(tmp_path / "cluster")
