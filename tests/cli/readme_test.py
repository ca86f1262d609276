"""The README's recipes work as written, and the manual's links and lists of options are whole."""

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import BIN, ProgramTest, pixels, read_json

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", ROOT / "benchmarks/README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)


def listings(language: str) -> list[str]:
    return [code for kind, code in FENCED.findall(README.read_text()) if kind == language]


def prose(page: Path) -> str:
    return FENCED.sub("", page.read_text())


def anchors(page: Path) -> set[str]:
    """What GitHub calls the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each link that stays in the project."""
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in targets]


def options(text: str) -> set[str]:
    return set(re.findall(r"--[a-z][a-z-]*", text))


def unindented(code: str) -> str:
    return re.sub(r"^ +", "", code, flags=re.M)


class Recipes(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        for folder in ("assets", "examples"):
            shutil.copytree(ROOT / folder, folder)
        Path("build").mkdir()
        Path("build/bin").symlink_to(BIN)

    def recipe(self, word: str) -> str:
        [commands] = [code for code in listings("sh") if "bin/tessera " in code and word in code]
        return commands

    def shell(self, commands: str, status: int = 0) -> None:
        done = subprocess.run(["bash", "-ec", commands], capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertNotIn("warning", done.stderr)

    def test_no_recipe_goes_untested(self) -> None:
        tested = [self.recipe(word) for word in ("still-life", "thumbnails", "--update", "--coco")]
        self.assertEqual([code for code in listings("sh") if re.search(r"\btessera ", code)], tested)

    def test_the_first_picture(self) -> None:
        # The photo is shrunk in its scene file, since its full size is too slow for the sanitizers.
        scene = Path("assets/still-life.json")
        scene.write_text(scene.read_text().replace("[1280, 720]", "[32, 18]"))
        self.shell(self.recipe("still-life").removeprefix("scripts/build && "))
        picture = pixels("still-life.png")
        self.assertEqual(picture.shape, (18, 32, 3))
        self.assertGreater(picture.std(), 10)

    def test_a_thumbnail(self) -> None:
        self.shell(self.recipe("thumbnails"))
        self.assertEqual(sorted(os.listdir("thumbnails")), ["shell.png", "vase.png"])
        for file in Path("thumbnails").iterdir():
            picture = pixels(file)
            self.assertEqual(picture.shape, (256, 256, 3))
            self.assertEqual(picture[0, 0].tolist(), [255, 255, 255])
            self.assertGreater(picture.std(), 10)

    def test_a_regression_test_passes_until_the_model_changes(self) -> None:
        commands = self.recipe("--update")
        self.shell(commands)
        shutil.copy("assets/meshes/block.ply", "models/plinth.ply")
        self.shell(commands.splitlines()[-1], status=1)
        self.assertIn("plinth.ply", Path("report.html").read_text())

    def test_a_data_set(self) -> None:
        self.shell(self.recipe("--coco"))
        coco = read_json("set/coco.json")
        shapes = [pixels(f"set/{image['file_name']}").shape for image in coco["images"]]
        self.assertEqual(shapes, [(480, 640, 3)] * 4)
        self.assertEqual({annotation["category_id"] for annotation in coco["annotations"]}, {1, 2, 3, 4, 5})
        frames = read_json("set/train/000000/scene_gt.json").values()
        self.assertEqual([len(poses) for poses in frames], [5] * 4)
        self.assertEqual(len(read_json("set/models/models_info.json")), 5)


class Manual(unittest.TestCase):
    def test_the_readmes_cpp_stands_in_an_example_that_is_built(self) -> None:
        built = set(re.findall(r"\w+", re.sub(r"#.*", "", (ROOT / "examples/CMakeLists.txt").read_text())))
        examples = [file.read_text() for file in ROOT.glob("examples/*.cpp") if file.stem in built]
        self.assertTrue(listings("cpp"))
        for code in listings("cpp"):
            self.assertTrue(any(unindented(code) in unindented(example) for example in examples), code)

    def test_every_link_leads_somewhere(self) -> None:
        for page in PAGES:
            for file, anchor in links(page):
                with self.subTest(page=page.name, file=file.name, anchor=anchor):
                    self.assertTrue(file.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(file))

    def test_the_readme_links_to_every_page(self) -> None:
        self.assertEqual(set(ROOT.glob("docs/*.md")) - {file for file, _ in links(README)}, set())

    def test_both_references_name_every_option(self) -> None:
        commands = [[BIN / "tessera", command] for command in ("render", "info", "compare", "test")]
        commands += [[BIN / "tessera"], [BIN / "tessera-bench"]]
        commands += [[viewer] for viewer in BIN.glob("tessera-view")]  # A build may leave it out.
        helps = [subprocess.check_output([*command, "--help"], text=True) for command in commands]
        offered = options("".join(helps))
        self.assertIn("--size", offered)
        for name in ("docs/command-line.md", "packaging/tessera.1.in"):
            self.assertEqual(offered - options((ROOT / name).read_text().replace("\\-", "-")), set(), name)
