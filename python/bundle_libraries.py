"""Makes a wheel self-contained: auditwheel copies in its libraries, and this adds their notices.

Usage: bundle_libraries.py WHEEL OUTPUT_FOLDER     (on Debian, whose packages hold the notices)
"""

import importlib.metadata
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run_module(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *arguments], check=True)


def unpack(wheel: Path, folder: Path) -> Path:
    run_module("wheel", "unpack", "--dest", folder, wheel)
    return next(folder.iterdir())


def ask_for_expat_by_its_full_name(module: Path) -> None:
    """auditwheel leaves libexpat.so.1 out, as something that every system has. Slim containers do not."""
    found = re.search(r"libexpat\.so\.1 => (\S+)", subprocess.check_output(["ldd", module], text=True))
    if found:
        full_name = Path(found[1]).resolve().name
        subprocess.run(["patchelf", "--replace-needed", "libexpat.so.1", full_name, module], check=True)


def package_of(bundled: Path) -> str:
    """The Debian package that a library came from. auditwheel has put a hash in its name."""
    name = re.sub(r"-[0-9a-f]{8}(?=\.so)", "", bundled.name)
    return subprocess.check_output(["dpkg-query", "--search", f"*/{name}"], text=True).split(":")[0]


def compiled_in_packages() -> set[str]:
    """The library's own dependencies, as scripts/build lists them. Many are wholly headers."""
    lists = re.findall(r"^(?!tools|programs)\w+=\((.*?)\)", (ROOT / "scripts/build").read_text(), re.M | re.S)
    return set(" ".join(lists).split())


def add_notices(tree: Path) -> None:
    folder = next(tree.glob("*.dist-info")) / "licenses" / "third-party"
    folder.mkdir(parents=True)
    for package in compiled_in_packages() | set(map(package_of, tree.glob("*.libs/*"))):
        notice = Path("/usr/share/doc", package, "copyright").read_bytes()
        (folder / f"{package}.copyright").write_bytes(notice)
        # Debian's notices refer to the longer licences, and do not hold them.
        for name in re.findall(rb"/usr/share/common-licenses/([\w.-]*\w)", notice):
            if (licence := Path("/usr/share/common-licenses", name.decode())).exists():
                shutil.copyfile(licence, folder / licence.name)
    for file in importlib.metadata.files("nanobind") or []:
        if file.name == "LICENSE":
            shutil.copyfile(str(file.locate()), folder / "nanobind.LICENSE")
        if file.name == "robin_map.h":  # nanobind compiles it in, and only its header has its notice.
            (folder / "robin-map.LICENSE").write_text(file.read_text().partition("*/")[0] + "*/\n")


def main(wheel: Path, output: Path) -> None:
    output.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        tree = unpack(wheel, scratch / "plain")
        ask_for_expat_by_its_full_name(next(tree.glob("tessera/_core.*.so")))
        run_module("wheel", "pack", "--dest-dir", scratch, tree)
        run_module("auditwheel", "repair", "--wheel-dir", scratch / "repaired", next(scratch.glob("*.whl")))
        tree = unpack(next(scratch.glob("repaired/*.whl")), scratch / "bundled")
        add_notices(tree)
        run_module("wheel", "pack", "--dest-dir", output, tree)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
