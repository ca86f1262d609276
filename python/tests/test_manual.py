"""The examples in the manual run as they are written."""

import re
from pathlib import Path
from typing import Any

import pytest


@pytest.mark.filterwarnings("error::tessera.SceneWarning")
@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/from-pyrender.md"])
def test_the_examples_run(page: str, assets: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "assets").symlink_to(assets)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TESSERA_UPDATE", "1")
    names: dict[str, Any] = {}
    for example in re.findall(r"^```python\n(.*?)^```", (assets.parent / page).read_text(), re.M | re.S):
        exec(example, names)
    for test in [value for name, value in names.items() if name.startswith("test_")]:
        test()
    assert names["frame"].rgb.std() > 10
