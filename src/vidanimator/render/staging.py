"""Puts an animation in its scene, under its camera. The result is data, for this renderer or for another."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from vidanimator.character.animation import Animation, skin_points
from vidanimator.character.mesh import Mesh
from vidanimator.formats.meshes import read_mesh
from vidanimator.render.camera import Camera, Points, frame_poses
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


def stage(
    mesh: Mesh,
    animation: Animation,
    settings: RenderSettings,
    reporter: Reporter = SILENT,
    cameras: list[Camera] | None = None,
) -> Staging:
    """`cameras`, one for each frame, stand in for those that would frame this animation alone."""
    weights, chosen = animation.skin.matrix(), settings.scene
    poses = (skin_points(mesh.vertices, weights, pose) for pose in animation.transforms())
    cameras = cameras or film_poses(poses, animation.start, animation.frames, animation.fps, settings)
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


def film_poses(
    poses: Iterable[Points], start: float, frames: int, fps: float, settings: RenderSettings
) -> list[Camera]:
    angles = camera_angles(settings.camera, start + np.arange(frames) / fps)
    return frame_poses(poses, angles, fps, settings.width / settings.height, still=settings.camera.option == "fixed")
