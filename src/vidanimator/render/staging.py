"""Puts an animation in its scene, under its camera. The result is data, for this renderer or for another."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from vidanimator.character.animation import Animation, skin_points
from vidanimator.character.mesh import Mesh
from vidanimator.formats.meshes import read_mesh
from vidanimator.render.camera import Camera, frame_poses
from vidanimator.render.looks import LOOKS
from vidanimator.render.moves import camera_angles
from vidanimator.render.scene import Scene, character_size
from vidanimator.render.sets.building import build_set
from vidanimator.render.settings import RenderSettings
from vidanimator.reporting import SILENT, Reporter


@dataclass(frozen=True)
class Staging:
    """Everything is in the animation's own metres."""

    scene: Scene
    cameras: list[Camera]  # one for each frame
    size: float  # the character's largest extent
    width: int
    height: int

    def backdrop(self) -> Mesh | None:
        """All that is drawn besides the character."""
        return self.scene.scenery or self.scene.props

    def describe(self) -> dict[str, Any]:
        """The rest, ready for JSON."""
        return {
            "size": self.size,
            "width": self.width,
            "height": self.height,
            "look": asdict(self.scene.look),
            "field_of_view": self.cameras[0].field_of_view,
            "eyes": [camera.eye.tolist() for camera in self.cameras],
            "targets": [camera.target.tolist() for camera in self.cameras],
        }


def stage(mesh: Mesh, animation: Animation, settings: RenderSettings, reporter: Reporter = SILENT) -> Staging:
    weights, camera, chosen = animation.skin.matrix(), settings.camera, settings.scene
    poses = (skin_points(mesh.vertices, weights, pose) for pose in animation.transforms())
    angles = camera_angles(camera, animation.start + np.arange(animation.frames) / animation.fps)
    cameras = frame_poses(
        poses, angles, animation.fps, settings.width / settings.height, still=camera.option == "fixed"
    )
    size, path = character_size(mesh), animation.translations[:, 0] * (1, 0, 1)
    if chosen.path:
        shift = path[0] - chosen.scale * np.array(chosen.spot)
        scene = Scene(
            LOOKS[chosen.option], props=read_mesh(chosen.path, reporter).moved(np.eye(3), chosen.scale, shift)
        )
    else:
        eyes = np.array([each.eye for each in cameras])
        scene = Scene(LOOKS[chosen.option], build_set(chosen.option, size, path, eyes))
    return Staging(scene, cameras, size, settings.width, settings.height)
