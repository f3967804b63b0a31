"""Makes the README's sheet of twelve meshes in the sample dance: `python -m docs.creatures`.

VIDANIMATOR_TEST_DATA names the folder that holds the meshes, which docs/licences.md credits.
"""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

import vidanimator
from vidanimator.formats.meshes import read_mesh
from vidanimator.formats.video.nearest_frames import nearest_frames
from vidanimator.model.clip import Clip
from vidanimator.model.performance import Performance
from vidanimator.polish.polishing import polish_clip
from vidanimator.polish.sway.springs import add_sway
from vidanimator.render.movie import Film
from vidanimator.render.settings import CameraSettings, RenderSettings, SceneSettings
from vidanimator.rigging.automatic import rig_mesh
from vidanimator.rigging.skinning import build_actor
from vidanimator.sample_files import SAMPLE_VIDEO, sample_character
from vidanimator.transfer.geometric import transfer_motion

SHEET = Path(__file__).with_name("images") / "creatures.jpg"
MESHES = (
    "unrigged/horse.glb",
    "animals/fox.glb",
    "unrigged/spot/spot_quadrangulated.obj",
    "unrigged/penguin.obj",
    "animals/spider.glb",
    "unrigged/dragon_cute.ply",
    "animals/velociraptor.glb",
    "unrigged/pineapple.obj",
    "unrigged/cactus.gltf",
    "unrigged/flower.fbx",
    "unrigged/demosthenes_scan.obj",
)
MOMENTS = np.array([0.93, 2.97, 3.63, 6.37])  # seconds
PANE, QUALITY = (250, 230), 80
BACKGROUND = (132, 168, 196)  # against which both white and dark meshes show
ACROSS = 2  # characters in a row


def dance(human: Clip, mesh: Path) -> Performance:
    actor = build_actor(*rig_mesh(read_mesh(mesh), "auto", "auto"))
    return add_sway(polish_clip(human, actor, transfer_motion(human, actor)), 1)


def strip(performance: Performance) -> np.ndarray:
    clip = performance.lead()
    moments = replace(clip.at((MOMENTS - clip.start) * clip.fps), fps=1)
    settings = RenderSettings(*PANE, SceneSettings("transparent"), CameraSettings("fixed"))
    film = Film(Performance.solo(performance.actors[0], moments), settings)
    figures = Image.fromarray(np.hstack(list(film.pictures(np.arange(len(MOMENTS))))))
    return np.asarray(Image.alpha_composite(Image.new("RGBA", figures.size, BACKGROUND), figures).convert("RGB"))


def main() -> None:
    characters = Path(os.environ["VIDANIMATOR_TEST_DATA"]) / "characters"
    human = vidanimator.capture_motion(SAMPLE_VIDEO)
    dancer = np.hstack([ImageOps.fit(frame, PANE) for frame in nearest_frames(SAMPLE_VIDEO, MOMENTS)])
    meshes = [*(characters / name for name in MESHES), sample_character("flower")]
    strips = [dancer] * ACROSS + [strip(dance(human, mesh)) for mesh in meshes]
    rows = [np.hstack(strips[first : first + ACROSS]) for first in range(0, len(strips), ACROSS)]
    Image.fromarray(np.vstack(rows)).save(SHEET, quality=QUALITY, optimize=True)


if __name__ == "__main__":
    main()
