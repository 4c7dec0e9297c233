"""The Khronos sample models: each renders, and all forms of one give the same picture."""
from support.pictures import difference

# Compression moves vertices and normals a little.
LOSSY = {"glTF-Draco", "glTF-Quantized"}


def test_all_forms_of_a_model_give_one_picture(start_server, shared):
    root = shared / "data" / "gltf"
    server = start_server("--assets", root)
    unlike = []
    for model in sorted(root.iterdir()):
        files = sorted(model.glob("glTF*/*.gl[tb]*"), key=lambda file: file.parent.name in LOSSY)
        pictures = [server.render({
            "output": {"width": 96, "height": 96},
            "environment": {"preset": "studio"},
            "time": 0.4,
            "objects": [{"model": str(file.relative_to(root))}],
        }) for file in files]
        assert (pictures[0][..., 3] > 0).sum() > 100, model.name
        for file, picture in zip(files, pictures):
            levels, share = (24, 0.02) if file.parent.name in LOSSY else (1, 0)
            if (difference(picture, pictures[0]) > levels).mean() > share:
                unlike.append(str(file.relative_to(root)))
    assert not unlike
