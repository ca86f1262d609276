"""Many inputs and many frames in one call."""
import os
import pty
import shlex
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
from harness import SMALL, TESSERA, ProgramTest, contents, write


def turntable(folder: str) -> list[str]:
    Path(folder).mkdir(exist_ok=True)
    return ["render", "quad.obj", "flag.gltf", "--turntable", "5", *SMALL, "-o", folder + "/{name}/{frame}.png",
            "--depth", folder + "/{name}/{frame:03}.npy", "--id-table", folder + "/{name}.json"]


class BatchTest(ProgramTest):
    def test_shards_joined_are_the_whole_run(self) -> None:
        self.tessera(*turntable("whole"))
        whole = contents("whole")
        self.assertEqual(len(whole), 22)
        self.assertLessEqual({"quad/0.png", "flag/4.png", "flag/004.npy", "quad.json"}, set(whole))
        for count in (3, 12):
            files = []
            for index in range(count):
                self.tessera(*turntable(f"{index}-of-{count}"), "--shard", f"{index}/{count}", "--threads", 1 + index % 3)
                files += contents(f"{index}-of-{count}").items()
            self.assertEqual(sorted(files), sorted(whole.items()))

    def test_gnu_parallel_runs_the_shards(self) -> None:
        if not shutil.which("parallel"):
            self.skipTest("GNU parallel is not installed")
        self.tessera(*turntable("whole"))
        command = shlex.join([str(TESSERA), *turntable("joined")]) + " --threads 1 --shard {}/4"
        subprocess.run(["parallel", command, ":::", "0", "1", "2", "3"], check=True, stdin=subprocess.DEVNULL,
                       env=os.environ | {"HOME": os.getcwd()})
        self.assertEqual(contents("joined"), contents("whole"))

    def test_colliding_names_are_refused_before_rendering(self) -> None:
        write("other/quad.obj", Path("quad.obj").read_text())
        os.symlink(".", "here")
        before = sorted(os.listdir())
        self.refused("render", "quad.obj", "--turntable", 2, "--shard", "0/2", "-o", "a.png", saying="put {frame} in it")
        self.refused("render", "quad.obj", "other/quad.obj", "-o", "{name}.png", saying="both quad.obj and other/quad.obj")
        self.refused("render", "quad.obj", "-o", "a.png", "--depth", "here/a.png", saying="two outputs")
        self.assertEqual(sorted(os.listdir()), before)

    def test_a_name_stays_text(self) -> None:
        shutil.copy("quad.obj", "{frame} $x.obj")
        self.tessera("render", "{frame} $x.obj", *SMALL, "-o", "{{{name}.{ext}.png")
        self.assertTrue(Path("{{frame} $x.obj.png").exists())

    def test_one_bad_input_does_not_stop_the_rest(self) -> None:
        write("bad.obj", "f 1 2 3\n")
        done = self.tessera("render", "quad.obj", "bad.obj", "flag.gltf", *SMALL, "-o", "{name}.out.png", status=2)
        self.assertRegex(done.stderr.decode(), r"bad\.obj: .*\n.*1 of 3 inputs failed")
        self.assertEqual(sorted(map(str, Path().glob("*.out.png"))), ["flag.out.png", "quad.out.png"])

    def test_animation_frames_are_the_stills_at_their_times(self) -> None:
        view = ["render", "flag.gltf", *SMALL, "--camera-position", "2,0,9", "--camera-target", "2,0,0"]
        self.tessera(*view, "--time-range", "0.5:1.5", "--fps", 4, "-o", "range-{frame}.png")
        self.tessera(*view, "--animate", 8, "-o", "clip-{frame}.png")
        self.assertEqual(len({file.read_bytes() for file in Path().glob("range-*")}), 4)
        still = self.tessera(*view, "--time", 1.25, "-o", "-").stdout
        self.assertEqual([Path("range-3.png").read_bytes(), Path("clip-5.png").read_bytes()], [still, still])

    def test_a_list_of_cameras_gives_a_frame_each(self) -> None:
        write("cameras.json", [{"position": [0, 0, distance], "target": [0, 0, 0]} for distance in (3, 5, 8)])
        self.tessera("render", "quad.obj", *SMALL, "--cameras", "cameras.json", "--depth", "{frame}.npy")
        np.testing.assert_allclose([np.load(f"{frame}.npy").max() for frame in range(3)], [3, 5, 8], rtol=1e-5)

    def test_a_killed_batch_leaves_whole_files_and_resumes(self) -> None:
        def command(folder: str) -> list[str]:
            Path(folder).mkdir(exist_ok=True)
            return ["render", "quad.obj", "--turntable", "24", "--size", "400x300", "--normals", folder + "/{frame}.npy", "--resume"]

        self.tessera(*command("whole"))
        whole = contents("whole")
        with subprocess.Popen([TESSERA, *command("killed")]) as process:
            # A hidden file is one in mid-write.
            while process.poll() is None and not (len(names := os.listdir("killed")) > 3 and min(names)[0] == "."):
                time.sleep(0.0001)
            process.kill()
        finished = {file: file.stat().st_ino for file in Path("killed").glob("[0-9]*")}
        self.assertTrue(finished and all(file.read_bytes() == whole[file.name] for file in finished))

        self.tessera(*command("killed"))
        self.assertTrue(all(Path("killed", name).read_bytes() == content for name, content in whole.items()))
        self.assertEqual({file: file.stat().st_ino for file in finished}, finished)

    def test_the_progress_bar_shows_only_on_a_terminal(self) -> None:
        self.assertNotIn(b"of 10 frames", self.tessera(*turntable("out")).stderr)
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        subprocess.run([TESSERA, *turntable("out")], stderr=terminal, check=True)
        os.close(terminal)
        self.assertIn(b"1 of 10 frames", os.read(screen, 4096))
