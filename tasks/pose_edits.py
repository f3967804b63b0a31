"""Apply the pose patches, then the playback options."""

from vidanimator.edits.patches import MotionPatch
from vidanimator.edits.playback import adjust_playback
from vidanimator.edits.pose import apply_pose_patches
from vidanimator.model.clip import Clip
from vidanimator.reporting import Reporter


def run(
    reporter: Reporter, motion: Clip, patches: tuple[MotionPatch, ...], in_place: bool, mirror: bool, loop: bool
) -> Clip:
    return adjust_playback(apply_pose_patches(motion, patches, reporter), in_place=in_place, mirror=mirror, loop=loop)
