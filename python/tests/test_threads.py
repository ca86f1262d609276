"""Threads, forks, Ctrl+C and the exit. What could hang or crash runs in a process of its own."""

import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from shapes import assert_same, cube

import tessera

PRELUDE = """
import multiprocessing, os, signal, sys, threading, time
import numpy as np
import tessera
scene = tessera.load(sys.argv[1])
scene.size = (96, 64)
expected = tessera.render(scene).color
def is_right(_=None):
    return np.array_equal(tessera.render(scene).color, expected)
def in_child(check):
    pid = os.fork()
    if pid == 0:
        signal.alarm(60)
        sys.exit(0 if check() else 1)
    return os.waitpid(pid, 0)[1] == 0
"""


def run_script(assets: Path, script: str) -> None:
    command = [sys.executable, "-Wignore::DeprecationWarning", "-c", PRELUDE + textwrap.dedent(script)]
    result = subprocess.run([*command, assets / "demo.json"], capture_output=True, text=True, timeout=300)
    assert (result.returncode, result.stderr) == (0, "")


def test_the_thread_count_changes_no_byte(demo: tessera.Scene) -> None:
    default, expected = tessera.get_num_threads(), tessera.render(demo)
    tessera.set_num_threads(1)
    assert tessera.get_num_threads() == 1
    assert_same(tessera.render(demo), expected)
    tessera.set_num_threads(0)
    assert tessera.get_num_threads() == default
    tessera.release_memory()
    assert_same(tessera.render(demo), expected)
    with pytest.raises(ValueError, match="threads"):
        tessera.set_num_threads(-1)


def test_threads_render_a_scene_that_another_is_changing(demo: tessera.Scene) -> None:
    objects = demo.objects
    pictures = [tessera.render(demo).color, tessera.render(demo, objects=[cube()]).color]
    with ThreadPoolExecutor(4) as pool:
        frames = [pool.submit(tessera.render, demo) for _ in range(40)]
        while not all(frame.done() for frame in frames):
            demo.objects = [cube()]
            demo.objects = objects
    assert all(any(np.array_equal(frame.result().color, picture) for picture in pictures) for frame in frames)


def test_other_threads_run_during_a_render(demo: tessera.Scene) -> None:
    # Only a thread that runs during the call can see the first view drawn and the last not yet.
    color = np.zeros((300, 64, 96, 4), np.uint8)
    options = {"cameras": [demo.camera] * len(color), "out": {"color": color}}
    thread = threading.Thread(target=tessera.render_batch, args=[demo], kwargs=options)
    thread.start()
    while thread.is_alive() and not color[0, 0, 0, 3]:
        pass
    assert color[0, 0, 0, 3] > color[-1, -1, -1, 3]
    thread.join()


@pytest.mark.parametrize(
    "call",
    [
        "tessera.render_batch(scene, (8, 8), cameras=[scene.camera] * 100_000, out=out)",
        "tessera.render(scene, (2048, 2048), quality='photo', photo={'noise': 0, 'max_samples': 16384})",
    ],
)
def test_ctrl_c_interrupts(assets: Path, call: str) -> None:
    run_script(
        assets,
        f"""
        out = {{"color": np.zeros((100_000, 8, 8, 4), np.uint8)}}
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            {call}
        except KeyboardInterrupt:
            assert not out["color"][-1].any() and is_right()
        else:
            sys.exit("it ran to its end")
        """,
    )


def test_children_and_grandchildren_render_with_threads_of_their_own(assets: Path) -> None:
    run_script(
        assets,
        """
        def renders_in_parallel():
            right = is_right() and tessera.render(scene, (512, 512)).color.any()
            return right and (len(os.listdir("/proc/self/task")) > 1 or tessera.get_num_threads() == 1)
        assert in_child(renders_in_parallel)
        assert in_child(lambda: is_right() and in_child(renders_in_parallel) and is_right())
        assert is_right()
        """,
    )


def test_a_fork_while_other_threads_render_load_and_end(assets: Path) -> None:
    run_script(
        assets,
        """
        done = threading.Event()
        def keep(job):
            while not done.is_set():
                job()
        def in_a_new_thread():
            thread = threading.Thread(target=is_right)
            thread.start()
            thread.join()
        def load_and_render():
            return np.array_equal(tessera.render(tessera.load(sys.argv[1]), scene.size).color, expected)
        jobs = is_right, load_and_render, in_a_new_thread
        threads = [threading.Thread(target=keep, args=[job]) for job in jobs]
        for thread in threads:
            thread.start()
        results = [in_child(lambda: is_right() and load_and_render()) for _ in range(12)]
        done.set()
        assert all(results), results
        """,
    )


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_worker_processes_as_in_a_data_loader(assets: Path, method: str) -> None:
    run_script(
        assets,
        f"""
        with multiprocessing.get_context("{method}").Pool(2, tessera.set_num_threads, [1]) as pool:
            frames = pool.map(tessera.render, [scene] * 3)
            pool.close()
            pool.join()
        assert all(np.array_equal(frame.color, expected) for frame in frames)
        """,
    )


@pytest.mark.parametrize(
    "job", ["is_right()", "tessera.render_batch(scene, (8, 8), cameras=[scene.camera] * 10**5)"]
)
def test_the_process_ends_cleanly_while_a_daemon_thread_renders(assets: Path, job: str) -> None:
    run_script(
        assets,
        f"""
        def forever():
            while True:
                {job}
        threading.Thread(target=forever, daemon=True).start()
        time.sleep(0.3)
        """,
    )
