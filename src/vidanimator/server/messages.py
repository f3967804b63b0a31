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
    patch: Patch


class JobState(Message):
    status: Status
    stage: str | None
    fraction: float | None
    error: str | None
    warnings: list[str]


class Spot(Message):
    time: float
    x: float
    y: float


class Options(Message):
    """The settings that the page shows, with their defaults filled in."""

    start: float | None
    end: float | None
    person: Spot | None
    automatic_axes: bool
    in_place: bool
    mirror: bool
    loop: bool
    speed: float
    exaggerate: float
    sway: bool
    feet: bool
    floor: bool
    arms: bool
    touch: bool
    scene: str
    camera: str
    aspect: str
    size: int
    layout: str


class Notice(Message):
    id: int
    text: str


class State(Message):
    epoch: str  # of this run of the server
    revision: int
    file: str
    problem: str | None
    notice: Notice | None
    on_trial: bool  # whether a new video or character is shown that is not yet saved
    source: Source | None
    character: str | None
    options: Options
    edits: list[ListedEdit]
    undo: str | None  # what it would undo
    redo: str | None
    jobs: dict[str, JobState]
    results: dict[str, str]  # each one's key
    staging: str  # changes when the Results view's preview does


class Catalogue(Message):
    """What does not change while the server runs."""

    joints: list[str]
    plain_names: list[str]  # of each joint and its part
    parents: list[int]
    hinges: dict[str, Triple]  # of the limbs that can be dragged, by the joint at the end
    sample_video: str
    sample_characters: list[str]
    mesh_suffixes: list[str]
    upload_limit: int  # bytes
    scenes: list[str]
    cameras: list[str]
    aspects: list[str]
    formats: dict[str, str | None]  # and why one cannot be made on this computer


class SettingsChange(Message):
    label: str
    values: dict[str, Any]  # by dotted key, as in the project file; null asks for the default


class MotionEdit(Message):
    patch: Patch
    both_sides: bool = False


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
    blend: float | None = None
