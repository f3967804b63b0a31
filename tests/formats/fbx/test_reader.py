import base64
import io

import numpy as np
import pytest
from PIL import Image

from vidanimator.errors import InputError
from vidanimator.formats.meshes import read_mesh
from vidanimator.model.mesh import BASE_COLOUR, METALLIC_ROUGHNESS

# Z up and facing -Y, in inches.
SETTINGS = {"UpAxis": 2, "UpAxisSign": 1, "FrontAxis": 1, "FrontAxisSign": -1, "CoordAxis": 0, "CoordAxisSign": 1}
SETTINGS |= {"UnitScaleFactor": 2.54}


def properties(values):
    return "Properties70: {\n" + "".join(f'P: "{name}", "", "", "", {x}\n' for name, x in values.items()) + "}\n"


def array(name, values):
    return f"{name}: *{np.size(values)} {{\na: {','.join(map(str, np.ravel(values)))}\n}}\n"


class TextFbx:
    def __init__(self, creator):
        self.creator, self.objects, self.links = creator, [], []

    def add(self, kind, sort, parent, body="", values=None, slot=None):
        number = len(self.objects) + 1
        self.objects.append(f'{kind}: {number}, "{kind}::n{number}", "{sort}" {{\n{properties(values or {})}{body}}}\n')
        self.links.append(f'C: "OP",{number},{parent}, "{slot}"\n' if slot else f'C: "OO",{number},{parent}\n')
        return number

    def square(self, parent, values, material=None, paint=None):
        """A node with a unit square in the file's XZ plane, then its geometry and its material."""
        node, body = self.add("Model", "Mesh", parent, values=values), ""
        if paint:
            layout = 'MappingInformationType: "AllSame"\nReferenceInformationType: "Direct"\n'
            body = f"LayerElementColor: 0 {{\n{layout}{array('Colors', [*paint, 1])}}}\n"
        layout = 'MappingInformationType: "ByVertice"\nReferenceInformationType: "Direct"\n'
        body += f"LayerElementUV: 0 {{\n{layout}{array('UV', [0, 0, 1, 0, 1, 1, 0, 1])}}}\n"
        shape = array("Vertices", [0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1]) + array("PolygonVertexIndex", [0, 1, 2, -4])
        geometry = self.add("Geometry", "Mesh", node, shape + body)
        return node, geometry, material and self.add("Material", "", node, 'ShadingModel: "Phong"\n', material)

    def text(self):
        return (
            f'; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\nCreator: "{self.creator}"\n}}\n'
            f"GlobalSettings: {{\n{properties(SETTINGS)}}}\n"
            f"Objects: {{\n{''.join(self.objects)}}}\nConnections: {{\n{''.join(self.links)}}}\n"
        )

    def read(self, folder):
        (folder / "a.fbx").write_text(self.text())
        return read_mesh(folder / "a.fbx")


def test_a_posed_rig_is_read_upright_at_rest_with_its_prop_and_without_what_is_hidden(tmp_path):
    file = TextFbx("FBX SDK")
    skin = file.add("Deformer", "Skin", file.square(0, {}, {"DiffuseColor": "0.8,0.8,0.8"}, paint=(1, 0, 0))[1])
    bound = np.eye(4)
    bound[3, :3] = 0, 0, 5
    matrices = array("Transform", np.linalg.inv(bound)) + array("TransformLink", bound)
    cluster = file.add("Deformer", "Cluster", skin, array("Indexes", range(4)) + array("Weights", [1] * 4) + matrices)
    bone = file.add("Model", "LimbNode", 0, values={"Lcl Translation": "7,0,0", "Lcl Rotation": "0,40,0"})
    file.links.append(f'C: "OO",{bone},{cluster}\n')
    file.square(bone, {"Lcl Translation": "2,0,0"}, {"DiffuseColor": "0,0,1"}, paint=(1, 0, 0))
    file.square(0, {"Lcl Translation": "4,0,0"}, {"DiffuseColor": "0.8,0.8,0.8"}, paint=(0.01, 0, 0))
    file.square(file.add("Model", "Null", 0, values={"Visibility": 0}), {"Lcl Translation": "50,0,0"})
    mesh = file.read(tmp_path)
    order = np.lexsort(mesh.vertices.round(6).T[::-1])
    assert len(order) == 12 and mesh.metres_per_unit == pytest.approx(0.0254)
    assert mesh.vertices[order[::4]] == pytest.approx(np.array([(0, 0, 0), (2, 5, 0), (4, 0, 0)]))
    assert mesh.normals == pytest.approx(np.tile((0, 0, 1), (12, 1)), abs=1e-6)
    # Paint shows on a material with no colour of its own, unless it is black.
    assert mesh.colours[order[::4], :3].tolist() == [[1, 0, 0], [1, 1, 1], [1, 1, 1]]


def test_blender_s_physical_maps_are_read_from_inside_the_file_and_from_beside_it(tmp_path):
    file = TextFbx("Blender (stable FBX IO) - 4.2.0 - 5.12.3")
    material = file.square(0, {}, {"DiffuseColor": "0.8,0.8,0.8"})[2]
    for slot, shade in ("DiffuseColor", 10), ("ShininessExponent", 20), ("ReflectionFactor", 30):
        Image.new("L", (1, 1), shade).save(tmp_path / f"{shade}.png")
        texture = file.add("Texture", "", material, f'RelativeFilename: "C:\\far\\{shade}.png"\n', slot=slot)
    content = base64.b64encode((tmp_path / "30.png").read_bytes()).decode()
    (tmp_path / "30.png").unlink()
    file.add("Video", "Clip", texture, f'RelativeFilename: "30.png"\nContent: , "{content}"\n')
    mesh = file.read(tmp_path)
    images = (mesh.images[mesh.materials[0].map(slot).image] for slot in (BASE_COLOUR, METALLIC_ROUGHNESS))
    assert [Image.open(io.BytesIO(image)).getpixel((0, 0)) for image in images] == [10, (255, 20, 30)]


def test_a_damaged_file_is_refused(tmp_path):
    (tmp_path / "a.fbx").write_bytes(b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0" + b"\xff" * 20)
    with pytest.raises(InputError, match=r"a\.fbx is damaged"):
        read_mesh(tmp_path / "a.fbx")
