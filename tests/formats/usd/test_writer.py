import zipfile

import numpy as np
import pytest
from pxr import Usd, UsdGeom, UsdShade, UsdSkel, UsdValidation
from scipy.spatial import KDTree

from tests.figures import posed
from vidanimator.formats.usd.writer import write_usdz


@pytest.fixture(scope="module")
def package(performance, tmp_path_factory):
    path = tmp_path_factory.mktemp("舞蹈 (1)") / "a.usdz"
    write_usdz(performance[2], path)
    return path


def test_usd_skins_the_mesh_as_we_do(performance, package):
    animation, stage = performance[2], Usd.Stage.Open(str(package))
    assert (stage.GetTimeCodesPerSecond(), stage.GetEndTimeCode()) == (29.97, animation.lead().frames - 1)
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Y", 1)
    cache, root = UsdSkel.Cache(), UsdSkel.Root(stage.GetDefaultPrim())
    cache.Populate(root, Usd.PrimDefaultPredicate)
    (binding,) = cache.ComputeSkelBindings(root, Usd.PrimDefaultPredicate)
    skeleton, (skinning,) = cache.GetSkelQuery(binding.GetSkeleton()), binding.GetSkinningTargets()
    for frame, ours in enumerate(posed(animation)):
        points = UsdGeom.Mesh(skinning.GetPrim()).GetPointsAttr().Get()
        assert skinning.ComputeSkinnedPoints(skeleton.ComputeSkinningTransforms(frame), points, frame)
        assert KDTree(np.array(points)).query(ours)[0].max() < 1e-4


def test_package_holds_its_texture_and_passes_the_validators(performance, package):
    stage = Usd.Stage.Open(str(package))
    subsets = UsdShade.MaterialBindingAPI(stage.GetPrimAtPath("/Character/Mesh")).GetMaterialBindSubsets()
    surfaces = [UsdShade.MaterialBindingAPI(x).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0] for x in subsets]
    top, legs = (surface.GetInput("diffuseColor") for surface in surfaces)
    name = top.GetConnectedSource()[0].GetInput("file").Get().resolvedPath.rpartition("[")[2].rstrip("]")
    with zipfile.ZipFile(package) as archive:
        assert archive.read(name) == performance[0].mesh.images[0]
    assert list(legs.Get()) == pytest.approx([0.1, 0.2, 0.6])
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    assert [error.GetMessage() for error in UsdValidation.ValidationContext(validators).Validate(stage)] == []
