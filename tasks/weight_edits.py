"""Apply the weight patches."""

from vidanimator.edits.patches import RigPatch
from vidanimator.edits.weights import apply_weight_patches
from vidanimator.model.character import Character
from vidanimator.model.rig import Rig
from vidanimator.reporting import Reporter


def run(reporter: Reporter, character: Character, rig: Rig, patches: tuple[RigPatch, ...]) -> Rig:
    return apply_weight_patches(character, rig, patches)
