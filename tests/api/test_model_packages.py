"""The formats that come in a ZIP or through assimp: 3MF, zipped models, Collada and FBX."""
import zipfile

import numpy as np
import pytest

from support.gltf import UVS, Gltf, bounds_of
from support.models import (OBJ_FACE, OBJ_SQUARE, SQUARE_TRIANGLES, binary_stl, facts, inspect, paint_of,
                            size_of, three_mf, three_mf_mesh, three_mf_part, zipped)
from support.pictures import data_uri, encode

RED, GREEN = [255, 0, 0, 255], [0, 255, 0, 255]
PLAIN = f'<object id="1" name="tile">{three_mf_mesh()}</object>'
STL = binary_stl(SQUARE_TRIANGLES)


def refusal(server, model):
    return inspect(server, model).errors()["/model"]


@pytest.mark.parametrize("unit, metres", [("micron", 1e-6), ("millimeter", 1e-3), ("inch", 0.0254)])
def test_3mf_arrives_in_metres_with_y_up(server, unit, metres):
    item = '<item objectid="1" transform="2 0 0 0 1 0 0 0 1 0 5 7"/>'
    bounds = facts(server, three_mf(three_mf_part(PLAIN, item, unit)))["bounds"]
    assert np.allclose([bounds["min"], bounds["max"]], np.array(
        [[-2, 6, -5], [2, 8, -5]]) * metres, rtol=1e-6, atol=0)


def test_3mf_components_reach_other_parts(server):
    component = '<component p:path="/3D/Objects/a.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 %d 0 0"/>'
    pair = f'<object id="1" name="pair"><components>{component % 0}{component % 3}</components></object>'
    report = facts(server, three_mf(three_mf_part(pair), {"3D/Objects/a.model": three_mf_part(PLAIN, "")}))
    assert [(node["name"], node["parent"])
            for node in report["nodes"]] == [("pair", None), ("tile", 0), ("tile", 0)]
    assert size_of(report).tolist() == [5, 2, 0]


GROUPS = """<basematerials id="2"><base name="PLA" displaycolor="#FF0000"/><base displaycolor="#00ff00ff"/>
</basematerials><m:colorgroup id="3"><m:color color="#00FF00"/><m:color color="#FFFFFF00"/></m:colorgroup>
<m:texture2d id="4" path="/3D/a.png" filter="nearest"/><m:texture2dgroup id="5" texid="4">
<m:tex2coord u="0" v="0"/>
<m:tex2coord u="1" v="0"/><m:tex2coord u="1" v="1"/><m:tex2coord u="0" v="1"/>
</m:texture2dgroup>
<m:multiproperties id="6" pids="3 5"><m:multi pindices="0 0"/><m:multi pindices="0 1"/>
<m:multi pindices="0 2"/><m:multi pindices="0 3"/></m:multiproperties>
<m:multiproperties id="7" pids="2 3"><m:multi pindices="0 1"/>
</m:multiproperties><m:compositematerials id="8" matid="2" matindices="0 1"><m:composite values="0 1"/>
</m:compositematerials>"""


@pytest.mark.parametrize("paint, top_left, bottom_right", [
    (("", ""), RED, RED), (('p1="1"', ""), RED, GREEN), (("", 'pid="3" p1="0"'), GREEN, RED),
    (('pid="7" p1="0"', 'pid="8" p1="0"'), GREEN, RED),
    (('pid="5" p1="0" p2="1" p3="2"', 'pid="5" p1="0" p2="2" p3="3"'), RED, [0, 0, 255, 255]),
    (('pid="6" p1="0" p2="1" p3="2"', 'pid="6" p1="0" p2="2" p3="3"'), RED, GREEN)])
def test_3mf_colours(server, paint, top_left, bottom_right):
    part = three_mf_part(f'{GROUPS}<object id="1" pid="2" pindex="0">{three_mf_mesh(paint)}</object>')
    pixels = paint_of(server, three_mf(part, {"3D/a.png": encode([[RED], [[0, 0, 255, 0]]])}))
    assert pixels[[3, 12], [3, 12]].tolist() == [top_left, bottom_right]


@pytest.mark.parametrize("part, expected", [
    (three_mf_part(PLAIN.replace('v3="3"', 'v3="4"')), "3D/main.model: line 4: <triangle>: v3 is 4"),
    (three_mf_part(PLAIN)[:-20], "3D/main.model: line 4: not valid XML: the file is cut short"),
    (three_mf_part(PLAIN, '<item objectid="9"/>'), "object 9 is used but not defined"),
    (three_mf_part('<object id="1"><component objectid="1"/></object>'), "object 1 is a component of itself"),
    (three_mf_part(PLAIN, unit="cubit"), '"cubit" is not a unit'),
], ids=range(5))
def test_3mf_faults(server, part, expected):
    assert expected in refusal(server, three_mf(part))


def test_a_zip_holds_any_model_with_its_files(server):
    gltf = Gltf()
    gltf.add("images", uri="maps/r%C3%A9d.png")
    gltf.root(mesh=gltf.mesh({"TEXCOORD_0": UVS}, material=gltf.unlit(
        texture={"index": gltf.add("textures", source=0)})))
    red, green = encode([[RED]]), encode([[GREEN]])
    obj = {"x/a.OBJ": f"mtllib a.mtl\nusemtl a\n{OBJ_SQUARE}{OBJ_FACE}",
           "x/A.MTL": "newmtl a\nmap_Kd maps\\red.png"}
    for files in ({"x/a.gltf": gltf.embedded(), "x/maps/re\u0301d.png": red, "__MACOSX/x/._a.gltf": "?"},
                  {**obj, "old/red.png": green, "x/Maps/Red.png": red, "a.stl": STL},
                  {**obj, "red.png": red}):
        assert (paint_of(server, zipped(files)) == RED).all()
    assert facts(server, zipped({"a.3mf": three_mf(three_mf_part(PLAIN))}))["format"] == "3mf"


@pytest.mark.parametrize("zip64_above", [zipfile.ZIP64_LIMIT, 0], ids=["plain", "zip64"])
def test_only_an_archives_own_names_make_it_a_3mf(server, monkeypatch, zip64_above):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", zip64_above)
    model = three_mf(three_mf_part(PLAIN))
    for file in (model, zipped({"a.3mf": model}, zipfile.ZIP_STORED)):
        assert facts(server, file)["triangles"] == 2


def test_usd_is_refused_only_if_a_zip_holds_nothing_else(server):
    for name in ("a.usdz", "a.usdc", "a.usd/notes.txt"):
        assert facts(server, zipped({name: "PXR-USDC", "a.stl": STL}))["format"] == "stl"
    usdz = zipped({"a.usdc": "PXR-USDC"}, zipfile.ZIP_STORED)
    for file in (usdz, zipped({"a.usdz": usdz})):
        assert "USD" in refusal(server, file) and "export it as GLB" in refusal(server, file)


def test_names_in_a_zip_reach_nothing_outside(server):
    (server.assets / "outside.png").write_bytes(encode([[RED]]))
    for path in ("outside.png", "../outside.png", server.assets / "outside.png"):
        model = zipped({"../a.obj": f"mtllib a.mtl\nusemtl a\n{OBJ_SQUARE}{OBJ_FACE}",
                       "a.mtl": f"newmtl a\nmap_Kd {path}"})
        assert facts(server, model, {"outside.png": encode([[RED]])})[
            "missing_textures"] == [{"name": str(path)}]


def test_zip_faults(server, start_server):
    assert "2 models (a.stl, b.stl)" in refusal(server, zipped({"a.stl": STL, "b.stl": STL}))
    assert "holds no model" in refusal(server, zipped({"a.txt": "a"}))
    assert "a.step: this is a STEP model" in refusal(server, zipped({"a.step": "ISO-10303-21;"}))
    assert "damaged or cut off" in refusal(server, zipped({"a.stl": STL})[:-30])
    stored = zipped({"a.stl": STL}, zipfile.ZIP_STORED)
    assert "a.stl: it is damaged" in refusal(server, stored[:100] + b"?" + stored[101:])
    assert "x/a.obj: line 9: index 7" in refusal(server, zipped({"x/a.obj": OBJ_SQUARE + "f 1 2 7"}))
    small = start_server("--max-decoded", "4M")
    assert "--max-decoded" in refusal(small, zipped({"a.stl": STL, "padding": bytes(5 << 20)}))


COLLADA = """<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><lambert>
<diffuse><color> 1 0.2 0 1</color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="paint"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh><source id="p">
<float_array id="a" count="12">-2 0 -2 2 0 -2 2 0 2 -2 0 2</float_array><technique_common>
<accessor source="#a" count="4" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
</technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist count="1" material="s"><input semantic="VERTEX" source="#v" offset="0"/><vcount>4</vcount>
<p>0 1 2 3</p></polylist></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="w"><node id="n" name="the tile"><instance_geometry url="#g">
<bind_material><technique_common><instance_material symbol="s" target="#m"/></technique_common>
</bind_material></instance_geometry></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#w"/></scene></COLLADA>"""


def test_collada(server):
    report = facts(server, COLLADA)
    assert ([node["name"] for node in report["nodes"]], size_of(report).tolist()) == (["the tile"], [2, 2, 0])
    assert (paint_of(server, COLLADA) == [255, 51, 0, 255]).all()
    assert "m: line 11: not valid XML" in refusal(server, COLLADA.replace("</vcount>", "</count>"))


@pytest.mark.parametrize("tool, title, green", [
    ("Blender 3.4.1", "tile", 124), ("OpenCOLLADA for Autodesk Maya", "tile", 124),
    ("SketchUp", "Mayan Blender", 51)])
def test_only_its_tool_makes_the_colours_of_collada_linear(server, tool, title, green):
    signature = f"<contributor><authoring_tool>{tool}</authoring_tool></contributor><title>{title}</title>"
    assert (paint_of(server, COLLADA.replace("<asset>", "<asset>" + signature)) == [255, green, 0, 255]).all()


def test_a_file_that_crashes_assimp_is_blamed_and_the_next_is_served(start_server):
    server = start_server()
    assert refusal(server, COLLADA.replace('stride="3"', 'stride="300000000"')).startswith("m: ")
    assert (paint_of(server, COLLADA) == [255, 51, 0, 255]).all()


def instancing(word, library=""):
    """The Collada tile, with an instance of another node inside it."""
    scenes = "<library_visual_scenes>"
    return (COLLADA.replace(scenes, f"<library_nodes>{library}</library_nodes>{scenes}")
            .replace("<instance_geometry", f'<instance_node url="#{word}"/><instance_geometry'))


def chain(length, copies):
    instances = (f'<instance_node url="#c{step + 1}"/>' * copies for step in range(length))
    return "".join(f'<node id="c{step}">{inner}</node>' for step, inner in enumerate(instances))


@pytest.mark.parametrize("model, message", [
    (instancing("n"), "m: line 13: the node of line 13 is placed inside itself"),
    (instancing("the tile"), "placed inside itself"),
    (instancing("w"), "placed inside itself"),
    (instancing("é", '<node id="é"><node><instance_node url="#é"/></node></node>').encode("latin-1"),
     "placed inside itself"),
    (instancing("n").encode("utf-16"), "placed inside itself"),
    (instancing("n").encode("utf-8-sig"), "placed inside itself"),
    (instancing("n", '<node name="nuts & bolts\x01"/>'), "placed inside itself"),
    (instancing("&#110;"), "placed inside itself"),
    ("\n" + instancing("n"), "placed inside itself"),
    (instancing("n", '<node name="a" name="b"/>'), "not valid XML: duplicate attribute"),
    (instancing("c0", chain(2000, 1)), "--max-node-depth"),
    (instancing("c0", "<node>" * 100000 + "</node>" * 100000), "--max-node-depth"),
    (instancing("c0", chain(40, 2)), "--max-decoded")], ids=range(13))
def test_collada_nodes_must_make_a_tree_within_the_limits(server, model, message):
    assert message in refusal(server, model)


def test_collada_with_an_exporters_usual_slips_keeps_its_instances(server):
    model = "\n" + instancing("c0", '<node name="nuts & bolts"/>' + chain(3, 2))
    assert len(facts(server, model)["nodes"]) == 1 + 1 + 2 + 4


def test_a_collada_node_may_instance_a_library_node_of_its_own_id(server):
    model = instancing("n", '<node id="n"><instance_node url="#c0"/></node>' + chain(3, 2))
    assert len(facts(server, model)["nodes"]) == 2 + 1 + 2 + 4


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_text_formats_may_be_utf_16(server, encoding):
    def saved(text):
        return f"\ufeff{text}".replace("\n", "\r\n").encode(encoding)

    collada = saved(COLLADA.replace("the tile", "Ziegel 漢").replace('"1.0"?', '"1.0" encoding="utf-16"?'))
    assert facts(server, collada)["nodes"][0]["name"] == "Ziegel 漢"
    obj = saved(f"mtllib a.mtl\nusemtl é\n{OBJ_SQUARE}{OBJ_FACE}")
    assert (paint_of(server, obj, {"a.mtl": saved("newmtl é\nKd 0 1 0")}) == GREEN).all()
    assert "UTF-16" in refusal(server, obj + b"\xdc" * 4)
    assert facts(server, saved("a header").ljust(80) + STL[80:])["triangles"] == 2


def test_fbx_skins_follow_their_clips(server, shared):
    model = data_uri((shared / "data/models/fbx/blender_279_sausage_7400_binary.fbx").read_bytes())
    start, later = (bounds_of(server, model, time, animation="Skeleton|Wiggle") for time in (0, 0.3))
    assert 0.2 < np.abs(start - later).max() < 2 * 5.3, "it bends, and is 5.3 m long"


def test_an_fbx_that_is_cut_short_is_refused(server, shared):
    for name in ("blender_279_sausage_7400_binary", "maya_pivots_7500_ascii"):
        whole = (shared / "data/models/fbx" / f"{name}.fbx").read_bytes()
        for share in (0.01, 0.3, 0.6, 0.9):
            assert refusal(server, whole[:int(len(whole) * share)]).startswith("m: ")


def test_fbx_nodes_that_share_a_mesh_keep_their_own_materials(server, shared):
    report = facts(server, shared / "data/models/fbx/max_instanced_material_7700_ascii.fbx")
    colors = {node["name"]: report["materials"][node["materials"][0]]["color"] for node in report["nodes"]}
    assert colors == {"Red": "#ff0000", "Green": "#00ff00", "Blue": "#0000ff"}


# A triangle in inches with Z up, and a blend shape that lifts its tip by 100 in one second.
FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "CoordAxis", "int", "Integer", "",0
  P: "UnitScaleFactor", "double", "Number", "",2.54
} }
Objects: {
  Model: 1, "Model::sail", "Mesh" { Version: 232 }
  Geometry: 2, "Geometry::", "Mesh" {
    Vertices: *9 { a: 0,0,0,100,0,0,0,0,100 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
  }
  Deformer: 3, "Deformer::", "BlendShape" { Version: 100 }
  Deformer: 4, "SubDeformer::tall", "BlendShapeChannel" { DeformPercent: 0 }
  Geometry: 5, "Geometry::tall", "Shape" {
    Indexes: *1 { a: 2 }
    Vertices: *3 { a: 0,0,100 }
    Normals: *3 { a: 0,0,0 }
  }
  AnimationStack: 6, "AnimStack::hoist", "" { Properties70: {
    P: "LocalStop", "KTime", "Time", "",46186158000
  } }
  AnimationLayer: 7, "AnimLayer::", "" { Version: 100 }
  AnimationCurveNode: 8, "AnimCurveNode::DeformPercent", "" { Version: 100 }
  AnimationCurve: 9, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,46186158000 }
    KeyValueFloat: *2 { a: 0,100 }
  }
}
Connections: {
""" + "".join(f'  C: "OO",{pair}\n' for pair in ("1,0", "2,1", "3,2", "4,3", "5,4", "7,6", "8,7")) + """\
  C: "OP",8,4, "DeformPercent"
  C: "OP",9,8, "d|DeformPercent"
}
"""


SKIN = """Objects: {
  Model: 10, "Model::mast", "LimbNode" { Version: 232 Properties70: {
    P: "Lcl Translation", "Lcl Translation", "", "A",0,0,50
  } }
  Deformer: 11, "Deformer::", "Skin" { Version: 101 }
  Deformer: 12, "SubDeformer::", "Cluster" {
    Indexes: *3 { a: 0,1,2 }
    Weights: *3 { a: 1,1,1 }
    Transform: *16 {
      a: 2,0,0,0,0,2,0,0,
      0,0,2,0,0,0,0,1
    }
    TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }
  }"""


def test_an_fbx_skin_keeps_the_scale_that_its_mesh_was_bound_with(server):
    scaled = 'Version: 232 Properties70: {\nP: "Lcl Scaling", "Lcl Scaling", "", "A",2,2,2\n}'
    links = "".join(f'\n  C: "OO",{pair}' for pair in ("10,0", "10,12", "12,11", "11,2"))
    model = FBX.replace("Version: 232", scaled).replace("Objects: {", SKIN)
    model = model.replace("Connections: {", "Connections: {" + links)
    bounds = bounds_of(server, data_uri(model.encode()))
    assert np.allclose(bounds, [[0, 1.27, 0], [5.08, 6.35, 0]], atol=1e-4)


def painted_fbx(color, header="", meshes=("",)):
    """Triangles that share a material. Each of `meshes` is further records of one."""
    objects = "".join(f"""Model: 1{i}, "Model::Mayan Blender {i}", "Mesh" {{ Version: 232 }}
        Geometry: 2{i}, "Geometry::", "Mesh" {{
        Vertices: *9 {{ a: 0,0,0,100,0,0,0,100,0 }}
        PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
        LayerElementMaterial: 0 {{
        MappingInformationType: "AllSame"
        ReferenceInformationType: "IndexToDirect"
        Materials: *1 {{ a: 0 }}
        }}
        {records}
        Layer: 0 {{
        LayerElement: {{ Type: "LayerElementMaterial" TypedIndex: 0 }}
        LayerElement: {{ Type: "LayerElementColor" TypedIndex: 0 }}
        }} }}
        """ for i, records in enumerate(meshes))
    links = "".join(f'C: "OO",1{i},0\nC: "OO",2{i},1{i}\nC: "OO",3,1{i}\n' for i in range(len(meshes)))
    return f"""; FBX 7.4.0 project file
        FBXHeaderExtension: {{ FBXVersion: 7400
        {header}
        }}
        Objects: {{
        {objects}Material: 3, "Material::paint", "" {{ Properties70: {{
        P: "DiffuseColor", "Color", "", "A",{color}
        }} }} }}
        Connections: {{
        {links}}}
        """


@pytest.mark.parametrize("header, color", [
    ('Creator: "Blender (stable FBX IO)"', "#ff7c00"), ('Creator: "FBX SDK"', "#ff3300"),
    ('Properties70: {\nP: "Original|ApplicationName", "KString", "", "", "Maya"\n}', "#ff7c00")])
def test_only_a_signature_makes_the_colours_of_fbx_linear(server, header, color):
    assert facts(server, painted_fbx("1,0.2,0", header))["materials"][0]["color"] == color


VERTEX_PAINT = """LayerElementColor: 0 {
    MappingInformationType: "ByPolygonVertex"
    ReferenceInformationType: "Direct"
    Colors: *12 { a: 1,0,0,1,0,1,0,1,0,0,1,1 }
}"""


@pytest.mark.parametrize("meshes", [("", VERTEX_PAINT), (VERTEX_PAINT, "")],
                         ids=["plain first", "paint first"])
def test_a_shared_grey_is_white_only_under_vertex_colours(server, meshes):
    report = facts(server, painted_fbx("0.4,0.4,0.4", meshes=meshes))
    colors = [report["materials"][node["materials"][0]]["color"] for node in report["nodes"]]
    assert colors == ["#ffffff" if records else "#666666" for records in meshes]
    assert len(facts(server, painted_fbx("1,0,0", meshes=meshes))["materials"]) == 1


def test_fbx_units_axes_and_blend_shapes(server):
    for time, height in [(0, 2.54), (0.5, 3.81), (1, 5.08)]:
        bounds = bounds_of(server, data_uri(FBX.encode()), time, animation="hoist")
        assert np.allclose(bounds, [[0, 0, 0], [2.54, height, 0]], atol=1e-4)
