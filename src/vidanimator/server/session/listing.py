"""The project's patches as the page lists them: each with a name that outlasts changes to the others, and a title."""

from collections import Counter
from collections.abc import Sequence

from vidanimator.conf.schema.patches import PatchConfig
from vidanimator.edits.patches import (
    InterpolatePatch,
    JointPatch,
    OffsetPatch,
    PosePatch,
    ReachPatch,
    SpreadPatch,
    WeightPatch,
)
from vidanimator.engine.store.digests import digest_json
from vidanimator.server.messages import ListedEdit, Patch

_PLAIN_NAMES = {
    "Spine": "lower back",
    "Spine1": "upper back",
    "Spine2": "chest",
    "Arm": "upper arm",
    "UpLeg": "thigh",
    "Leg": "shin",
    "ToeBase": "toes",
}


def plain_name(joint: str) -> str:
    """`LeftUpLeg` is the left thigh."""
    part = joint.removeprefix("Left").removeprefix("Right")
    return f"{joint.removesuffix(part)} {_PLAIN_NAMES.get(part, part)}".strip().lower()


def title(patch: object) -> str:
    match patch:
        case PosePatch():
            return f"{'Turn' if patch.translate is None else 'Move'} the {plain_name(patch.joint)}"
        case ReachPatch():
            return f"Place the {plain_name(patch.joint)}"
        case InterpolatePatch():
            return "Smooth over " + ("the whole body" if patch.joint == "Hips" else f"the {plain_name(patch.joint)}")
        case OffsetPatch():
            return f"Offset the {plain_name(patch.joint)}"
        case SpreadPatch():
            return f"Hold the {plain_name(patch.joint)} {'wider' if patch.angle > 0 else 'closer'}"
        case WeightPatch():
            return f"Follow the {plain_name(patch.part)}"
    assert isinstance(patch, JointPatch)
    return f"Move the {plain_name(patch.joint)} joint"


def patch_ids(patches: Sequence[PatchConfig]) -> list[str]:
    """Made of the contents and not of the place, so that a page that is behind cannot hit the wrong patch."""
    seen: Counter[str] = Counter()
    ids = []
    for listed in patches:
        digest = digest_json(repr(listed.patch))[:12]
        seen[digest] += 1
        ids.append(f"{digest}-{seen[digest]}")
    return ids


def list_edits(patches: Sequence[PatchConfig]) -> list[ListedEdit]:
    return [
        ListedEdit(
            id=name,
            title=title(listed.patch),
            note=listed.note,
            enabled=listed.enabled,
            patch=_shown(listed),
        )
        for name, listed in zip(patch_ids(patches), patches, strict=True)
    ]


def _shown(listed: PatchConfig) -> Patch:
    keys = vars(listed.patch) | {"kind": listed.kind}
    return Patch.model_validate({key: value for key, value in keys.items() if key in Patch.model_fields})
