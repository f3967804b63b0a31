"""Predict the character's weights and joints."""

from vidanimator.model.character import Character
from vidanimator.model.rig import Rig
from vidanimator.reporting import Reporter
from vidanimator.rigging.predict import predict_rig


def run(reporter: Reporter, character: Character, device: str) -> Rig:
    return predict_rig(character, device=device)
