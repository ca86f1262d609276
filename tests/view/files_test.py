"""Undo, saving, and going from file to file: no edit is ever lost unasked."""

import json
import shutil
from pathlib import Path

import numpy as np
from desktop import wait_for
from window_case import (
    DIALOG,
    HEIGHT,
    ON_GREEN,
    ON_RED,
    QUAD,
    SCENE,
    WIDTH,
    WindowCase,
    count_near,
    read_picture,
    render,
)
from x11 import OtherProgram

FILE_MENU, OPEN_RECENT, SECOND_RECENT_FILE = (25, 11), (60, 62), (-60, 83)


def shown_objects(file: str) -> list[bool]:
    return [each.get("visible", True) for each in json.loads(Path(file).read_text())["objects"]]


class FilesTest(WindowCase):
    def start_with_an_edit(self) -> None:
        self.start("scene.json").click(ON_RED)
        self.viewer.press("h")
        self.viewer.wait_for_title("*scene.json")

    def wait_for_dialog(self, is_open: bool = True) -> None:
        def shows(screen: np.ndarray) -> bool:
            return bool((screen[HEIGHT // 2 - 40 : HEIGHT // 2 + 40] == DIALOG).all(axis=2).sum() > 2000)

        self.wait_for_screen("the dialog", lambda screen: shows(screen) == is_open)

    def other_program(self) -> OtherProgram:
        return OtherProgram(self.display.name, int(self.viewer.window))

    def drop(self, *paths: str) -> None:
        with self.other_program() as file_manager:
            file_manager.drop(paths)

    def close_window(self) -> None:
        with self.other_program() as window_manager:
            window_manager.ask_to_close()

    def test_a_drag_is_one_step_and_ctrl_s_saves_in_place(self) -> None:
        first = read_picture(render("scene.json"))
        self.start_with_an_edit()
        viewer = self.viewer
        viewer.press("l")
        viewer.do(
            "mousemove",
            300,
            120,
            "mousedown",
            1,
            "mousemove",
            320,
            100,
            "sleep",
            0.1,
            "mousemove",
            340,
            80,
            "sleep",
            0.1,
            "mousemove",
            360,
            60,
            "mouseup",
            1,
        )
        viewer.press("l", "ctrl+z", "ctrl+z")
        viewer.wait_for_title("scene.json")
        self.wait_for_picture(first)

        viewer.press("ctrl+shift+z", "ctrl+y")
        viewer.wait_for_title("*scene.json")
        viewer.press("ctrl+s")
        viewer.wait_for_title("scene.json")
        self.assertEqual(shown_objects("scene.json"), [False, True, True])
        np.testing.assert_allclose(
            json.loads(Path("scene.json").read_text())["lights"][1]["position"], [1, 3, 0], atol=0.02
        )

        # Saving keeps the steps, and a new edit ends those that were undone.
        viewer.press("ctrl+z")
        viewer.wait_for_title("*scene.json")
        viewer.press("shift+h", "ctrl+y")
        scene = self.saved_scene()
        self.assertEqual(scene["lights"][1]["position"], [0, 2, 0])
        self.assertEqual(shown_objects("saved1.json"), [True, True, True])

    def test_whatever_would_drop_an_edit_asks_first(self) -> None:
        self.start_with_an_edit()
        viewer = self.viewer
        ways = {
            "open": lambda: viewer.choose_file("ctrl+o", "quad.obj"),
            "drop": lambda: self.drop("quad.obj"),
            "next": lambda: viewer.press("Next"),
            "previous": lambda: viewer.press("Prior"),
            "reload": lambda: viewer.press("F5"),
            "a change on disk": lambda: Path("scene.json").write_text(json.dumps(SCENE, indent=1)),
            "quit": lambda: viewer.press("ctrl+q"),
            "close": self.close_window,
        }
        for name, act in ways.items():
            with self.subTest(name):
                act()
                self.wait_for_dialog()
                # Only the question has so little height.
                self.wait_for_screen(
                    "the question", lambda screen: count_near(screen[150:170, 400:], DIALOG) < 3000
                )
                viewer.press("Escape")
                self.wait_for_dialog(False)
                self.assertEqual(viewer.title(), "*scene.json - Tessera")
        self.assertEqual(json.loads(Path("scene.json").read_text()), SCENE)

        viewer.press("F5")
        self.wait_for_dialog()
        viewer.press("ctrl+d")
        viewer.wait_for_title("scene.json")
        viewer.press("ctrl+z")
        viewer.wait_for_title("*scene.json")
        viewer.press("ctrl+y")
        viewer.click(ON_GREEN)
        viewer.press("h", "ctrl+q")
        self.wait_for_dialog()
        viewer.press("Return")
        self.assertEqual(viewer.process.wait(60), 0)
        self.assertEqual(shown_objects("scene.json"), [True, False, True])

    def test_a_model_is_never_saved_over_and_keeps_its_edits_through_a_reload(self) -> None:
        viewer = self.start("quad.obj")
        viewer.press("k")
        viewer.wait_for_title("*quad.obj")
        triangle = QUAD.replace("f 1 2 3 4", "f 1 2 3")
        Path("quad.obj").write_text(triangle)
        viewer.press("F5", "ctrl+q")
        self.wait_for_dialog()
        viewer.press("Return")
        self.wait_for_screen("the chooser", lambda screen: count_near(screen[150:170, 400:], DIALOG) > 3000)
        viewer.do("type", "quad.obj\r")
        self.assertEqual(viewer.process.wait(60), 0)
        self.assertEqual(Path("quad.obj").read_text(), triangle)
        self.assertIn("section", json.loads(Path("quad.obj.json").read_text()))

    def test_ctrl_s_does_not_replace_what_another_program_wrote(self) -> None:
        self.start_with_an_edit()
        theirs = json.dumps({**SCENE, "exposure": 1})
        Path("scene.json").write_text(theirs)
        self.wait_for_dialog()
        self.viewer.press("Return")
        self.wait_for_dialog(False)
        self.viewer.choose_file("ctrl+s", "mine")
        self.viewer.wait_for_title("mine.json")
        self.assertEqual(Path("scene.json").read_text(), theirs)
        self.assertEqual(shown_objects("mine.json"), [False, True, True])

    def test_a_folder_a_drop_of_several_files_and_recent_files(self) -> None:
        Path("my models").mkdir()
        for name in ("a.obj", "c ü.obj", "notes.txt"):
            shutil.copy("quad.obj", Path("my models", name))
        Path("my models/b.obj").write_text("f 1 2 3\n")
        viewer = self.start("my models", title="a.obj (1/3)")
        viewer.press("Next", "Next")
        viewer.wait_for_title("c ü.obj (3/3)")
        viewer.press("Next")
        viewer.wait_for_title("a.obj (1/3)")

        self.drop("scene.json", "my models/c ü.obj")
        viewer.wait_for_title("scene.json (1/2)")
        viewer.press("Prior")
        viewer.wait_for_title("c ü.obj (2/2)")
        self.drop("quad.obj")
        viewer.wait_for_title("quad.obj")
        viewer.press("Next")
        viewer.wait_for_title("scene.json")
        recent = Path("state/tessera/recent-files").read_text().splitlines()
        self.assertEqual([Path(line).name for line in recent], ["scene.json", "quad.obj", "c ü.obj", "a.obj"])

        viewer.close()
        viewer = self.start("scene.json")
        self.choose(FILE_MENU, OPEN_RECENT)
        wait_for(
            "the list", lambda: tuple(viewer.screen(WIDTH, HEIGHT)[SECOND_RECENT_FILE[1] + 10, -20]) == DIALOG
        )
        viewer.click((WIDTH + SECOND_RECENT_FILE[0], SECOND_RECENT_FILE[1]))
        viewer.wait_for_title("quad.obj")
