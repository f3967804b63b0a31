"""A new video or character on trial. The project file keeps the earlier one until the new one is known to work."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from vidanimator.conf.schema.patches import PatchConfig
from vidanimator.edits.patches import MotionPatch, RigPatch
from vidanimator.project.settings import Settings

Slot = Literal["video", "character"]
JOBS: dict[Slot, str] = {"video": "capture", "character": "character"}  # that decide each trial
# What was set for one file and would be wrong for another.
_OWN_KEYS = {
    "video": ("video.clip", "video.start", "video.end", "video.person", "video.joints", "video.fov", "video.rotate"),
    "character": tuple(
        f"character.{key}"
        for key in ("up", "forward", "turn", "guessed_for", "base", "keep", "leave_out", "rig", "bones", "color")
    ),
}
_OWN_PATCHES = {"video": MotionPatch, "character": RigPatch}


@dataclass(frozen=True)
class Trial:
    slot: Slot
    path: Path
    changes: Settings = field(default_factory=dict)  # such as a trim, made while it is on trial

    @property
    def label(self) -> str:
        return f"Use {self.path.name}"

    def owns(self, key: str) -> bool:
        return key in _OWN_KEYS[self.slot]

    def settings(self) -> Settings:
        return dict.fromkeys(_OWN_KEYS[self.slot]) | {f"{self.slot}.path": self.path} | self.changes

    def patches(self, patches: tuple[PatchConfig, ...]) -> tuple[PatchConfig, ...]:
        """With those that were made for the earlier file switched off."""
        kind = _OWN_PATCHES[self.slot]
        return tuple(replace(each, enabled=False) if isinstance(each.patch, kind) else each for each in patches)
