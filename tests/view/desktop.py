"""A display of its own, and the viewer's window on it as a user has it: pixels out, mouse and keys in."""
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import ImageGrab

BIN = Path(os.environ["TESSERA_BIN"]).resolve()
PANEL_WIDTH = 320
Point = tuple[int, int]
Value = TypeVar("Value")


def wait_for(what: str, probe: Callable[[], Value]) -> Value:
    """Returns the first true result."""
    deadline = time.monotonic() + 60
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"timed out waiting for {what}")
        time.sleep(0.05)
    return result


class Display:
    def __init__(self, size: str = "1280x800") -> None:
        # The server picks a free display, and prints its number once it is ready.
        self.server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", f"{size}x24"],
                                       stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.name = f":{int(self.server.stdout.readline())}"
        self.environment = {**os.environ, "DISPLAY": self.name, "SDL_VIDEODRIVER": "x11"}

    def xdotool(self, *arguments: object) -> str:
        return subprocess.run(["xdotool", *map(str, arguments)], env=self.environment, capture_output=True, text=True,
                              timeout=60).stdout.strip()

    def close(self) -> None:
        self.server.terminate()
        self.server.communicate()


class Viewer:
    """Its window is moved to the screen's corner, so that both have the same coordinates."""

    def __init__(self, display: Display, *arguments: object) -> None:
        self.display = display
        # The list of recent files goes into the test's folder, and not the user's.
        environment = {**display.environment, "XDG_STATE_HOME": str(Path("state").resolve())}
        self.process = subprocess.Popen([BIN / "tessera-view", *map(str, arguments)], env=environment)
        self.window = wait_for("the window", lambda: display.xdotool("search", "--onlyvisible", "--name", "Tessera$"))
        self.do("windowmove", "--sync", self.window, 0, 0, "windowfocus", "--sync", self.window)

    def do(self, *arguments: object) -> str:
        return self.display.xdotool(*arguments)

    def title(self) -> str:
        return self.do("getwindowname", self.window)

    def wait_for_title(self, subject: str) -> None:
        wait_for(f"the title {subject}", lambda: self.title() == f"{subject} - Tessera")

    def screen(self, width: int, height: int) -> np.ndarray:
        return np.array(ImageGrab.grab((0, 0, width, height), xdisplay=self.display.name))

    def press(self, *keys: str) -> None:
        self.do("key", *keys)

    def click(self, at: Point, button: int = 1, times: int = 1) -> None:
        self.do("mousemove", *at, "click", "--repeat", times, "--delay", 0, button)

    def drag(self, start: Point, end: Point, button: int = 1) -> None:
        self.do("mousemove", *start, "mousedown", button, "mousemove", *end, "mouseup", button)

    def choose_file(self, keys: str, name: str) -> None:
        self.press(keys)
        self.do("type", "--delay", 1, name + "\r")

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
