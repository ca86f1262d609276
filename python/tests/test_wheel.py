"""The wheel from scripts/make-wheel needs nothing of the machine that built it."""

import importlib.metadata
import os
import re
import subprocess
from pathlib import Path

import pytest

import tessera

pytestmark = pytest.mark.skipif(
    "TESSERA_FROM_WHEEL" not in os.environ, reason="scripts/check-python runs these"
)

PACKAGE = Path(tessera.__file__).parent
BUNDLED = PACKAGE.with_name("tessera.libs")
# The C and C++ runtimes and zlib, without which neither Python nor NumPy runs.
EVERYWHERE = r"ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z)\.so\.\d+"


def test_every_library_is_found_inside_the_wheel() -> None:
    programs = [
        file for file in PACKAGE.iterdir() if file.is_file() and file.read_bytes().startswith(b"\x7fELF")
    ]
    assert programs
    for program in programs:
        found = dict(
            re.findall(
                r"(\S+) => (.*?)(?: \(0x.*)?$", subprocess.check_output(["ldd", program], text=True), re.M
            )
        )
        assert found
        outside = [name for name, path in found.items() if Path(path).resolve().parent != BUNDLED.resolve()]
        assert [name for name in outside if not re.fullmatch(EVERYWHERE, name)] == []


def test_it_has_no_graphics_library_and_a_notice_for_each_other() -> None:
    libraries = [file.name for file in BUNDLED.iterdir()]
    assert not [name for name in libraries if re.match(r"lib(GL|EGL|OpenGL|X|SDL|wayland)", name)]
    notices = [file.name for file in importlib.metadata.files("tessera") if "third-party" in file.parts]
    for name in ("libtbb", "libjpeg", "libglm", "nanobind", "robin-map", "Apache-2.0"):
        assert any(notice.startswith(name) for notice in notices), name
    assert len(notices) > len(libraries)
