"""What the page and the server say to each other about the project. The page's types are generated from these."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from vidanimator.server.session.jobs import Status

Triple = Annotated[list[float], Field(min_length=3, max_length=3)]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Problem(Message):
    message: str


class Source(Message):
    name: str
    key: str
    duration: float  # seconds
    aspect: float | None  # width over height; None for a motion with no picture
    animations: list[str] = []  # those of an animated model
    animation: str | None = None  # the one that is taken


class Patch(Message):
    """A patch's keys, as in the project file. Those that name files or select vertices are left out."""

    kind: Literal["pose", "reach", "interpolate", "offset", "spread", "weight", "joint"]
    joint: str | None = None
    part: str | None = None
    time: float | None = None
    start: float | None = None
    end: float | None = None
    blend: float | None = None
    angle: float | None = None
    rotate: Triple | None = None
    rotation: Triple | None = None
    translate: Triple | None = None
    position: Triple | None = None


class ListedEdit(Message):
    id: str
    title: str
    note: str | None
    enabled: bool
    fault: str | None  # why it is skipped
    patch: Patch


class Glimpse(Message):
    """Who a running detection has found in one frame."""

    time: float  # seconds in the source file
    people: list[list[list[float]]]  # the x and y of BlazePose's 33 landmarks, from 0 to 1


class JobState(Message):
    status: Status
    stage: str | None
    fraction: float | None
    error: str | None
    warnings: list[str]


class Spot(Message):
    model_config = ConfigDict(from_attributes=True)

    time: float
    x: float
    y: float


class Options(Message):
    """The keys of the project that the page shows and may set, with their defaults filled in. None names a file."""

    clip: str | None = Field(alias="video.clip")
    start: float | None = Field(alias="video.start")
    end: float | None = Field(alias="video.end")
    person: Spot | int = Field(alias="video.person")
    fov: float | None = Field(alias="video.fov")
    rotate: int | None = Field(alias="video.rotate")
    hands: bool = Field(alias="capture.hands")
    face: bool = Field(alias="capture.face")
    up: str = Field(alias="character.up")
    forward: str = Field(alias="character.forward")
    turn: list[float] | None = Field(alias="character.turn")
    base: float | None = Field(alias="character.base")
    keep: list[str] = Field(alias="character.keep")
    leave_out: list[str] = Field(alias="character.leave_out")
    color: str | None = Field(alias="character.color")
    rig: str = Field(alias="character.rig")
    bones: dict[str, str] | None = Field(alias="character.bones")
    in_place: bool = Field(alias="motion.in_place")
    mirror: bool = Field(alias="motion.mirror")
    loop: bool | Literal["cycle"] = Field(alias="motion.loop")
    speed: float = Field(alias="motion.speed")
    exaggerate: float = Field(alias="motion.exaggerate")
    sway: float = Field(alias="polish.sway")
    feet: bool = Field(alias="polish.feet")
    floor: bool = Field(alias="polish.floor")
    arms: bool = Field(alias="polish.arms")
    touch: bool = Field(alias="polish.touch")
    names: str = Field(alias="export.names")
    root_motion: bool = Field(alias="export.root_motion")
    scene: str = Field(alias="scene.option")
    performer: str = Field(alias="scene.performer")
    camera: str = Field(alias="camera.option")
    yaw: float | None = Field(alias="camera.yaw")
    aspect: str = Field(alias="render.aspect")
    size: int = Field(alias="render.size")
    layout: str = Field(alias="render.layout")


SETTABLE = frozenset(str(field.alias) for field in Options.model_fields.values())


class Notice(Message):
    id: str
    text: str
    failed: bool  # or else it only informs


class State(Message):
    epoch: str  # of this run of the server
    revision: int
    file: str
    problem: str | None
    notice: Notice | None
    on_trial: bool  # whether a new video or character is shown that is not yet saved
    takes: list[str]  # the names of the clips, or of the members of the cast; none for a plain project
    cast: list[Spot | int]  # each member's person
    take: int  # the one that the rest of the state is about
    source: Source | None
    character: str | None
    automatic_axes: bool
    options: Options
    edits: list[ListedEdit]
    undo: str | None  # what it would undo
    redo: str | None
    jobs: dict[str, JobState]
    glimpses: list[Glimpse]  # the latest few, while capture runs
    results: dict[str, str]  # each one's key
    outdated: list[str]  # the results that do not have the latest change yet
    staging: str  # changes when the Results view's preview does


class Catalogue(Message):
    """What does not change while the server runs."""

    joints: list[str]
    fingers: list[str]  # the human's further joints, which the next two lists also cover
    plain_names: list[str]  # of each joint and its part
    parents: list[int]
    hinges: dict[str, Triple]  # of the limbs that can be dragged, by the joint at the end
    sample_video: str
    stock_motions: list[str]
    sample_characters: list[str]
    mesh_suffixes: list[str]
    backdrop_suffixes: list[str]
    upload_limit: int  # bytes
    scenes: list[str]
    cameras: list[str]
    aspects: list[str]
    formats: dict[str, str | None]  # and why one cannot be made on this computer


class Upload(Message):
    """A file in the project's `media` folder."""

    id: str
    slot: Literal["video", "character"]
    name: str


class SettingsChange(Message):
    label: str
    values: dict[str, Any]  # by dotted key, as in the project file; null asks for the default


class ClipChange(Message):
    name: str


class MotionEdit(Message):
    patch: Patch
    both_sides: bool = False


class Placing(Message):
    """Where a joint is to be at one moment, in its parent's frame. It does not depend on what the page had seen."""

    joint: str
    time: float
    blend: float | None  # None moves the joint by as much in every frame
    rotation: Triple | None = None  # degrees
    translation: Triple | None = None  # metres


class Relabelling(Message):
    character: str  # the key of the character whose points these are
    points: list[int]
    part: str | None  # None gives each point the twin of the part that its own twin has
    both_sides: bool = False


class JointMove(Message):
    character: str
    joint: str
    position: Triple  # in the unit frame
    both_sides: bool = False


class EditChange(Message):
    enabled: bool | None = None
    time: float | None = None
    start: float | None = None
    end: float | None = None
    blend: float | None = None
