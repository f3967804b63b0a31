"""Every key of a project, with its type and its reader. The defaults are in config.yaml and the groups' files."""

import dataclasses
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

from vidanimator.project import picture, values
from vidanimator.project.values import Reader
from vidanimator.project.video import read_joints, read_person
from vidanimator.render.settings import LAYOUTS

VERSION = 1  # of the project file
CONFIG_FOLDER = Path(__file__).parent
OUTPUT_FILES = {
    "glb": "animation.glb",
    "bvh": "human.bvh",
    "mp4": "video.mp4",
    "gif": "video.gif",
    "webm": "video.webm",
    "obj": "obj_sequence",  # a folder
    "usd": "animation.usdz",
    "fbx": "animation.fbx",
    "overlay": "overlay.mp4",
}
PEOPLE_FILE = "people.jpg"
AUTO = "auto"
FPS_RANGE = (1, 240)
SIDE_RANGE = (16, 4096)  # pixels
HEIGHT_RANGE = (0.01, 100)  # metres

_AXIS = values.one_of(AUTO, "x", "y", "z", "-x", "-y", "-z")
_Patch = TypeVar("_Patch")


def _option(group: str) -> Reader:
    """For the key that chooses one of the files in a group's folder."""
    return values.one_of(*sorted(file.stem for file in (CONFIG_FOLDER / group).glob("*.yaml")))


@dataclass
class VideoConfig:
    path: Annotated[Path, values.path]  # a video or a BVH file
    start: Annotated[float | None, values.number(0)]  # seconds
    end: Annotated[float | None, values.number(0)]
    person: Annotated[Any, read_person] = 0  # a rank or a Spot
    joints: Annotated[Any, read_joints] = None  # a BVH file's name for each of ours; set as late as `patches` is


@dataclass
class CharacterConfig:
    path: Annotated[Path, values.path]
    up: Annotated[str, _AXIS]
    forward: Annotated[str, _AXIS]
    height: Annotated[float | None, values.number(*HEIGHT_RANGE, "metres")] = None


@dataclass
class MotionConfig:
    fps: Annotated[float, values.number(*FPS_RANGE)]
    in_place: Annotated[bool, values.switch]
    mirror: Annotated[bool, values.switch]
    loop: Annotated[bool, values.switch]


@dataclass
class CaptureConfig:
    option: Annotated[str, _option("capture")]
    model_dir: Annotated[Path | None, values.path]


@dataclass
class TransferConfig:
    option: Annotated[str, _option("transfer")]


@dataclass
class PolishConfig:
    option: Annotated[str, _option("polish")]
    feet: Annotated[bool, values.switch]
    floor: Annotated[bool, values.switch]
    arms: Annotated[bool, values.switch]


@dataclass
class SceneConfig:
    option: Annotated[str, _option("scene")]
    path: Annotated[Path | None, values.path]
    scale: Annotated[float, values.number(1e-6, 1e6)]
    spot: Annotated[list[float] | None, values.triple]


@dataclass
class CameraConfig:
    option: Annotated[str, _option("camera")]
    yaw: Annotated[float, picture.read_yaw]
    pitch: Annotated[float, picture.read_pitch]
    distance: Annotated[float, picture.read_distance]
    keyframes: Annotated[Any, picture.read_keyframes] = None  # Keyframe objects; set as late as `patches` is


@dataclass
class RenderConfig:
    aspect: Annotated[str, picture.read_aspect]
    size: Annotated[int, values.whole_number(*SIDE_RANGE)]  # of the shorter side
    width: Annotated[int | None, values.whole_number(*SIDE_RANGE)]
    height: Annotated[int | None, values.whole_number(*SIDE_RANGE)]
    layout: Annotated[str, values.one_of(*LAYOUTS)]


@dataclass
class Project:
    video: VideoConfig
    character: CharacterConfig
    motion: MotionConfig
    capture: CaptureConfig
    transfer: TransferConfig
    polish: PolishConfig
    scene: SceneConfig
    camera: CameraConfig
    render: RenderConfig
    outputs: Annotated[list[str], values.several_of(*OUTPUT_FILES)]
    artifacts: Annotated[Path, values.path]
    device: Annotated[str, values.one_of(AUTO, "cpu", "gpu", synonyms={"cuda": "gpu", "mps": "gpu"})]
    # ListedPatch objects. They are set after composition: OmegaConf would take `${...}` in a note for a reference.
    patches: Any = None

    @property
    def source_is_bvh(self) -> bool:
        return self.video.path.suffix.lower() == ".bvh"

    @property
    def source_is_sequence(self) -> bool:
        """Whether the source is a folder of OBJ frames."""
        return os.path.isdir(self.video.path)  # noqa: PTH112 (pathlib's raises on a name that is too long)

    @property
    def source_is_video(self) -> bool:
        return not (self.source_is_bvh or self.source_is_sequence)

    def enabled_patches(self, kind: type[_Patch]) -> tuple[_Patch, ...]:
        return tuple(listed.patch for listed in self.patches if listed.enabled and isinstance(listed.patch, kind))


def _readers(section: Any, prefix: str = "") -> dict[str, Reader]:
    found: dict[str, Reader] = {}
    for field in dataclasses.fields(section):
        if dataclasses.is_dataclass(field.type):
            found |= _readers(field.type, f"{field.name}.")
        elif get_origin(field.type) is Annotated:
            found[prefix + field.name] = get_args(field.type)[1]
    return found


READERS = _readers(Project)  # by dotted key
GROUPS = tuple(key.removesuffix(".option") for key in READERS if key.endswith(".option"))
# Keys that only one of a group's options takes, and needs. Giving one chooses that option.
IMPLIED = {"scene.path": ("scene.option", "custom"), "camera.keyframes": ("camera.option", "keyframes")}
