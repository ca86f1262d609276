"""The OFF and 3MF readers."""

import numpy as np
from model_files import quarters_png, three_mf, three_mf_model, three_mf_square, zipped
from models import ModelTest, save

POINTS = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
ITEM = '<item objectid="1"/>'
# In the picture of the square: a pixel of its first triangle, and one of its second.
LOWER_RIGHT, UPPER_LEFT = (22, 22), (9, 9)


class Off(ModelTest):
    def test_every_spelling_gives_one_picture(self) -> None:
        plain = f"OFF\n4 1 0\n{POINTS}4 0 1 2 3\n"
        expected = self.front(save("plain.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"))
        for text in (
            plain,
            plain.replace("OFF\n", "OFF"),
            plain.replace("OFF\n", ""),
            plain.replace("4 1 0", "4 1"),
            "# made by hand\n\n" + plain.replace("\n", " # note\r\n\r\n").replace(" ", "\t"),
            plain.rstrip(),
            "\ufeff" + plain,
            plain.encode("utf-16"),
            plain.replace("4 1 0", "4 1 1") + "0 1\n",
        ):
            np.testing.assert_array_equal(self.front(save("a.off", text)), expected)
        np.testing.assert_array_equal(self.front("-", input=plain.encode()), expected)

    def test_colours_run_to_1_or_to_255(self) -> None:
        for red, green in (("255 0 0", "0 128 0 255"), ("1.0 0 0", "0 0.502 0 1")):
            picture = self.front(save("a.off", f"OFF\n4 2 0\n{POINTS}3 0 1 2 {red}\n3 0 2 3 {green}\n"))
            np.testing.assert_array_equal(
                [picture[LOWER_RIGHT], picture[UPPER_LEFT]], [[255, 0, 0], [0, 128, 0]]
            )
        vertices = POINTS.replace("\n", " 0 0 1 10 20 30 255\n")
        np.testing.assert_array_equal(
            self.front(save("a.off", f"CNOFF\n4 1 0\n{vertices}4 0 1 2 3\n"))[UPPER_LEFT], [10, 20, 30]
        )

    def test_bad_files_are_explained(self) -> None:
        for text, saying in [
            ("OFF\n", "no number of vertices"),
            ("OFF\n4000000000 1 0\n", "over the limit"),
            (f"OFF\n4 2 0\n{POINTS}3 0 1 2\n", "truncated"),
            (f"OFF\n4 1 0\n{POINTS}3 0 1 4\n", "line 7: a vertex index"),
            (f"OFF\n4 1 0\n{POINTS}4 0 1 2\n", "line 7: a face is short"),
            ("OFF\n1 0 0\n0 x 0\n", 'line 3: "x"'),
            ("OFF BINARY\n", "binary"),
            ("4OFF\n1 0 0\n0 0 0 1\n", "three dimensions"),
        ]:
            self.cannot_draw(save("a.off", text), saying)


class ThreeMf(ModelTest):
    def test_units_become_metres_and_z_becomes_y(self) -> None:
        for unit, metres in (("millimeter", 0.001), ("inch", 0.0254), ("meter", 1)):
            self.assert_bounds(
                save("a.3mf", three_mf(three_mf_model(three_mf_square(), ITEM, unit))),
                [0, 0, 0],
                [metres, metres, 0],
            )

    def test_components_may_lie_in_other_files(self) -> None:
        assembly = (
            '<object id="1"><components><component p:path="/3D/Objects/a.model" objectid="1" '
            'transform="2 0 0 0 1 0 0 0 1 1 0 0"/></components></object>'
        )
        root = three_mf_model(
            assembly, ITEM + '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 5 7"/>', "meter"
        )
        save("a.3mf", three_mf(root, {"3D/Objects/a.model": three_mf_model(three_mf_square(), "")}))
        self.assert_bounds("a.3mf", [1, 0, -5], [3, 8, 0])

    def test_materials_and_colours_show_as_written(self) -> None:
        groups = (
            '<basematerials id="2"><base name="a" displaycolor="#C86432"/></basematerials>'
            '<m:colorgroup id="3"><m:color color="#000000"/><m:color color="#1020F0FF"/></m:colorgroup>'
        )
        model = three_mf_model(groups + three_mf_square('pid="2" pindex="0"', "", 'pid="3" p1="1"'), ITEM)
        picture = self.front(save("a.3mf", three_mf(model)))
        np.testing.assert_array_equal(
            [picture[LOWER_RIGHT], picture[UPPER_LEFT]], [[200, 100, 50], [16, 32, 240]]
        )

    def test_a_texture_shows_from_a_path_standard_input_and_a_zip(self) -> None:
        uvs = "".join(f'<m:tex2coord u="{u}" v="{v}"/>' for u, v in ((0, 0), (1, 0), (1, 1), (0, 1)))
        groups = '<m:texture2d id="2" path="/3D/Textures/a.png"/>'
        groups += f'<m:texture2dgroup id="3" texid="2">{uvs}</m:texture2dgroup>'
        square = three_mf_square("", 'pid="3" p1="0" p2="1" p3="2"', 'pid="3" p1="0" p2="2" p3="3"')
        package = three_mf(three_mf_model(groups + square, ITEM), {"3D/Textures/a.png": quarters_png()})
        self.assert_is_the_square(save("a.3mf", package))
        self.assert_is_the_square("-", input=package)
        self.assert_is_the_square(save("a.zip", zipped({"files/a.3mf": package})))

    def test_bad_files_are_explained(self) -> None:
        def assembly(number: int, *parts: int) -> str:
            components = "".join(f'<component objectid="{part}"/>' for part in parts)
            return f'<object id="{number}"><components>{components}</components></object>'

        whole = three_mf_model(three_mf_square(), ITEM)
        doubling = three_mf_square() + "".join(
            assembly(number + 1, number, number) for number in range(1, 40)
        )
        for model, saying in [
            (whole[:-40], "truncated"),
            (whole.replace('v3="3"', 'v3="4"'), "vertex index 4"),
            (whole.replace('x="1"', 'x="one"'), "needs a number for x"),
            (whole.replace("<model", '<!DOCTYPE a [<!ENTITY b "c">]><model'), "DOCTYPE"),
            (three_mf_model("", ITEM), "object 1 is missing"),
            (three_mf_model(three_mf_square(), ""), "nothing to draw"),
            (three_mf_model(assembly(1, 1), ITEM), "cycle"),
            (three_mf_model(doubling, '<item objectid="40"/>'), "over the limit"),
        ]:
            self.cannot_draw(save("a.3mf", three_mf(model)), saying)
        self.cannot_draw(save("a.3mf", zipped({"notes.txt": ""})), "not a whole 3MF")
