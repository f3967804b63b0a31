"""Plant the feet, meet the floor and keep the arms out of the body."""

from vidanimator.model.actor import Actor
from vidanimator.model.clip import Clip
from vidanimator.model.performance import Performance
from vidanimator.polish.passes import polish_clip
from vidanimator.polish.settings import PolishSettings
from vidanimator.reporting import Reporter


def run(reporter: Reporter, motion: Clip, actor: Actor, clip: Clip, feet: bool, floor: bool, arms: bool) -> Performance:
    return polish_clip(motion, actor, clip, PolishSettings(feet, floor, arms))
