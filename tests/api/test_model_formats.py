"""STL, OBJ and PLY as their exporters write them, and the public samples of every format."""
import io
import json

import numpy as np
import pytest
from PIL import Image

from support.gltf import flat_view
from support.models import (OBJ_FACE, OBJ_SQUARE, SQUARE, SQUARE_TRIANGLES, binary_stl, facts, inspect,
                            paint_of, ply, prism, size_of, text_stl)
from support.pictures import encode

RED, GREEN, BLUE, WHITE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255] * 4
XYZ = ["float x", "float y", "float z"]
FACES = (["list uchar int vertex_indices"], [[[0, 1, 2, 3]]])
QUARTERS = np.kron(np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8), np.ones((8, 8, 1), np.uint8))


def refusal(server, model, files=None):
    return inspect(server, model, files).errors()["/model"]


def corners(pixels):
    return pixels[[3, 3, 12, 12], [3, 12, 3, 12]].tolist()


def test_the_public_models(start_server, shared):
    folder = shared / "data" / "models"
    server = start_server("--assets", folder)
    for expected in json.loads((folder / "expected.json").read_text()):
        report = server.post("/v1/inspect", {"model": expected["file"]}).json()
        assert report["triangles"] == (expected["triangles"] or 0), expected
        assert np.abs(size_of(report) - expected["size"]).max() < 1e-4 * max(expected["size"]), expected
        assert not report["missing_textures"], expected


TEXT_STL = text_stl(SQUARE_TRIANGLES)


@pytest.mark.parametrize("model", [
    TEXT_STL, TEXT_STL.upper(), "\ufeff" + TEXT_STL.replace("\n", "\r\n"), TEXT_STL.replace("\n", "\r"),
    TEXT_STL.replace("\n", " "), TEXT_STL.replace(".0", ",0"), TEXT_STL.replace(".0", ".000000e+000"),
    TEXT_STL.replace("normal 0 0 0", "normal -1.#IND nan 0"), TEXT_STL.split("endsolid")[0],
    binary_stl(SQUARE_TRIANGLES), binary_stl(SQUARE_TRIANGLES, b"solid facet"),
    binary_stl(SQUARE_TRIANGLES, b"solid") + b"\r\n", binary_stl(SQUARE_TRIANGLES, count=0),
    text_stl(SQUARE_TRIANGLES, "CARD_SIZE"),
    *(binary_stl(SQUARE_TRIANGLES, title.ljust(80, b"\0"))
      for title in (b"BMW", b"DRACO", b"BLENDER", b"DDS ")),
], ids=range(18))
def test_spellings_of_stl(server, model):
    report = facts(server, model)
    assert (report["format"], report["triangles"], size_of(report).tolist()) == ("stl", 2, [2, 2, 0])


def test_each_solid_is_a_node(server):
    report = facts(server, text_stl(SQUARE_TRIANGLES, "lid top") + text_stl(prism(4), "pot"))
    assert [(node["name"], node["triangles"]) for node in report["nodes"]] == [("lid top", 2), ("pot", 16)]


@pytest.mark.parametrize("title, attribute, color", [
    (b"", 0x8000 | 31, BLUE), (b"COLOR=\0\xff\0\xff", 31, RED), (b"COLOR=\0\xff\0\xff", 0x8000, GREEN)])
def test_stl_colours(server, title, attribute, color):
    assert (paint_of(server, binary_stl(SQUARE_TRIANGLES, title, attribute)) == color).all()


def test_gentle_edges_are_smoothed_and_sharp_ones_kept(server):
    def normals(sides):
        scene = flat_view("m", 64)
        scene["output"]["pass"] = "normal"
        return server.render(scene, {"m": binary_stl(prism(sides))})[1, :, :3] / 127.5 - 1

    x = (np.arange(64) + 0.5) / 32 - 1
    assert np.abs(normals(24)[4:60] - np.stack([x, 0 * x, np.sqrt(1 - x * x)], 1)[4:60]).max() < 0.02
    assert len(np.unique(normals(8)[4:60], axis=0)) == 3


def test_smoothing_may_be_on_or_have_a_number(server):
    def normals(group):
        scene = flat_view("m", 32)
        scene["output"]["pass"] = "normal"
        roof = f"v -1 0 0\nv 0 -1 .5\nv 1 0 0\nv 0 1 .5\ns {group}\nf 1 2 4\nf 2 3 4\n"
        return server.render(scene, {"m": roof})

    assert np.array_equal(normals("on"), normals(1)) and not np.array_equal(normals("on"), normals("off"))


def test_a_corner_of_obj_is_spelt_in_many_ways(server):
    for face in ("f 1 2 3 4", "f -4/-4 -3/-3 -2/-2 -1/-1", "f 1// 2// 3// 4// # a quad", "f 1 2 \\\r\n 3\t4",
                 "f 1//1 2//1 3//1 4//1", "vn 0 0 0\nf 1/1/1 2/2/1 3/3/1 4/4/1"):
        assert facts(server, OBJ_SQUARE + face + "\n")["triangles"] == 2, face


def test_concave_faces_cover_their_own_area(server):
    random = np.random.default_rng(1)
    stars = [np.stack([np.cos(angles), np.sin(angles)], 1) * random.uniform(0.2, 1, (len(angles), 1))
             for angles in (np.linspace(0, way * 2 * np.pi, count, endpoint=False)
                            for count, way in [(5, 1), (12, -1), (40, 1), (41, -1)])]
    frame = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1],
                      [-.5, -.5], [-.5, .5], [.5, .5], [.5, -.5], [-.5, -.5]])
    for points in [*stars, frame, np.array([[0, 0], [1, -1], [0, 1], [-1, -1]])[[1, 2, 3, 0]]]:
        model = "".join(f"v {x} {y} 0\n" for x, y in points)
        model += "f " + " ".join(str(i + 1) for i in range(len(points)))
        x, y = points.T
        area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
        assert facts(server, model)["triangles"] == len(points) - 2
        assert paint_of(server, model, size=256)[..., 3].mean() / 255 * 4 == pytest.approx(area, abs=0.005)


def test_obj_objects_and_groups_are_nodes(server):
    chair = "o chair\ng seat\nf 1 2 3\ng left leg\nf 1 2 3\ng seat\nf 1 3 4\n"
    report = facts(server, OBJ_SQUARE + chair + "o wire\nl 1 2 3\np 4\n")
    assert [(node["name"], node["parent"], node["triangles"]) for node in report["nodes"]] == [
        ("chair", None, 3), ("seat", 0, 2), ("left leg", 0, 1), ("wire", None, 0)]
    assert (report["lines"], report["points"]) == (2, 1)


def painted_obj(material, library="a b.mtl"):
    return (f"{OBJ_SQUARE}usemtl my paint\n{OBJ_FACE}mtllib {library}\n",
            {"a b.mtl": f"newmtl unused\nmap_Kd gone.png\nnewmtl my paint\n{material}\n",
             "my wood.png": encode(QUARTERS)})


@pytest.mark.parametrize("statement", [
    "map_Kd my wood.png", "Kd 0 0 0\nMAP_KD -bm 1 -clamp on -s 1 1 1 my wood.png",
    r"map_Kd C:\Users\me\maps\my wood.png", 'map_Kd "../textures/my wood.png"', "Tr 1\nmap_Kd my wood.png"])
def test_mtl_textures_are_found_and_upright(server, statement):
    assert corners(paint_of(server, *painted_obj(statement))) == [RED, GREEN, BLUE, WHITE]


@pytest.mark.parametrize("kind", ["tga", "bmp"])
def test_the_textures_of_older_games(server, kind):
    file = io.BytesIO()
    Image.fromarray(QUARTERS[..., :3]).save(file, kind)
    model, files = painted_obj(f"map_Kd a.{kind}")
    files[f"a.{kind}"] = file.getvalue()
    assert corners(paint_of(server, model, files)) == [RED, GREEN, BLUE, WHITE]


def test_mtl_values(server):
    assert corners(paint_of(server, *painted_obj("map_Kd -o 0.5 0.5 my wood.png"))
                   ) == [WHITE, BLUE, GREEN, RED]
    assert (paint_of(server, *painted_obj("Kd 1 0.2 0\nd 0.6")) == [255, 51, 0, 153]).all()
    assert (paint_of(server, *painted_obj("# Blender\nKd 1 0.2 0")) == [255, 124, 0, 255]).all()
    cut = paint_of(server, *painted_obj("Kd 0 0 1\nmap_d my wood.png"))
    assert [color[3] for color in corners(cut)] == [0, 255, 0, 255] and cut[3, 12].tolist() == BLUE
    [material] = facts(server, *painted_obj("Pr 0.25\nPm 1"))["materials"]
    assert (material["name"], material["roughness"], material["metallic"]) == ("my paint", 0.25, 1)


@pytest.mark.parametrize("head, green", [
    ("# Blender 3.4.1 MTL File: 'None'", 124), ("#Blender3D MTL File", 124), ("newmtl Blender_jug", 51),
    ("newmtl Blender", 51), ("# Materials of Blender_jug.obj", 51)])
def test_only_a_signature_makes_the_colours_of_mtl_linear(server, head, green):
    model = f"mtllib a.mtl\nusemtl a\n{OBJ_SQUARE}{OBJ_FACE}"
    assert (paint_of(server, model, {"a.mtl": f"{head}\nnewmtl a\nKd 1 0.2 0"}) == [255, green, 0, 255]).all()


@pytest.mark.parametrize("keyword", ["map_Kd", "map_Bump", "map_Pr"])
@pytest.mark.parametrize("file", [b"v/1\1\2\0\0\0", b"#?RADIANCE\n"], ids=["exr", "hdr"])
def test_a_map_of_light_is_left_out(server, keyword, file):
    model, files = painted_obj(f"Kd 1 0 0\n{keyword} light")
    files["light"] = file
    assert (paint_of(server, model, files, missing_textures="skip") == RED).all()
    assert "was left out" in inspect(server, model, files).warnings[0]


def test_a_missing_library_is_a_warning(server):
    reply = inspect(server, *painted_obj("", library="gone.mtl"))
    assert reply.status == 200 and "gone.mtl: no such file" in reply.warnings[0]


@pytest.mark.parametrize("color", ["1 0.2 0", "255 51 0"])
def test_obj_vertex_colours(server, color):
    model = "".join(f"v {x} {y} {z} {color}\n" for x, y, z in SQUARE) + "f 1 2 3 4\n"
    assert (paint_of(server, model) == [255, 51, 0, 255]).all()


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_ply_colours_of_vertices_and_faces(server, encoding):
    for kind, color in [("uchar", [255, 51, 0]), ("float", [1, 0.2, 0]), ("ushort", [65535, 13107, 0])]:
        channels = [f"{kind} red", f"{kind} green", f"{kind} blue"]
        vertices = (["double x", "short y", "char z", "list uchar int junk", *channels],
                    [[*point, [7, 8], *color] for point in SQUARE])
        faces = (FACES[0] + channels, [[[0, 1, 2, 3], *color]])
        for elements in ({"vertex": vertices, "face": FACES}, {"face": faces, "vertex": (XYZ, SQUARE)}):
            assert (paint_of(server, ply(elements, encoding)) == [255, 51, 0, 255]).all()


def test_ply_textures_strips_and_points(server):
    faces = (FACES[0] + ["list uchar float texcoord"], [[[0, 1, 2, 3], [0, 0, 1, 0, 1, 1, 0, 1]]])
    model = ply({"vertex": (XYZ, SQUARE), "face": faces}, comments=["TextureFile a.png"])
    assert corners(paint_of(server, model, {"a.png": encode(QUARTERS)})) == [RED, GREEN, BLUE, WHITE]
    strips = (["list int int vertex_indices"], [[[0, 1, 3, 2, -1, 0, 1, 2]]])
    assert facts(server, ply({"vertex": (XYZ, SQUARE), "tristrips": strips}))["triangles"] == 3
    cloud = facts(server, ply({"vertex": (XYZ, SQUARE), "face": (FACES[0], [])}))
    assert (cloud["triangles"], cloud["points"]) == (0, 4)


PLY = {"vertex": (XYZ, SQUARE), "face": FACES}


@pytest.mark.parametrize("model, expected", [
    (binary_stl(prism(8))[:-60], "cut short: it ends at byte 1624, after 30 of its 32 triangles"),
    (TEXT_STL[:-60], "line 12: the file is cut short"),
    (TEXT_STL.replace("vertex 1.0", "vertex one"), 'line 5: "one" is not a number'),
    (OBJ_SQUARE + "f 1 2 5\n", "line 9: index 5 is out of range"),
    (OBJ_SQUARE + "f 0 1 2\n", "line 9: index 0 is out of range"),
    (OBJ_SQUARE + "v 1 2\n" + OBJ_FACE, "line 9: a number is missing"),
    (OBJ_SQUARE + "surf 0 1 0 1 1 2 3 4\n", "export them as polygons"),
    (ply(PLY, "binary_little_endian")[:-3], "face 0 of 1: the file is cut short"),
    (ply(PLY).replace(b"2 3\n", b"2 4\n"), "line 14: face 0 of 1: index 4 is out of range"),
    (ply(PLY).replace(b"vertex 4", b"vertex 2000000000"), "the file is cut short"),
    (ply(PLY).replace(b"float z", b"half z"), 'line 6: "half" is not a type'),
    (b"ISO-10303-21;\nHEADER;", "export a mesh"),
], ids=range(12))
def test_faults_name_the_file_and_the_place(server, model, expected):
    message = refusal(server, model)
    assert message.startswith("m: ") and expected in message


def test_open_and_inside_out_meshes_show_their_backs(server):
    def depths(triangles):
        scene = flat_view("m")
        scene["output"]["pass"] = "depth"
        return server.render(scene, {"m": binary_stl(triangles)})

    assert np.allclose(depths(prism(8)[:, ::-1]), depths(prism(8)), atol=1)
    assert (depths(SQUARE_TRIANGLES[:, ::-1]) == 10000).all()
