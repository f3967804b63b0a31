"""Polish: planted feet, a solid floor, and arms that stay out of the body."""

from dataclasses import replace

import numpy as np

from vidanimator.edits.playback import close_loop
from vidanimator.model.animation import Animation
from vidanimator.model.character import Character
from vidanimator.model.human.contacts import foot_contacts
from vidanimator.model.motion import Motion
from vidanimator.polish.arms import clear_arms
from vidanimator.polish.floor import clear_floor, lift_body, raise_head, raise_tail, rest_on_floor
from vidanimator.polish.footing import place_feet
from vidanimator.polish.posed import Posed
from vidanimator.transfer.geometric import travel_scale
from vidanimator.transfer.stance import standing_legs


def polish_animation(
    animation: Animation,
    motion: Motion,
    character: Character,
    *,
    feet: bool = True,
    floor: bool = True,
    arms: bool = True,
) -> Animation:
    if not (feet or floor or arms):
        return animation
    skin, vertices = animation.skin, character.mesh.vertices
    posed = Posed(skin, vertices, character.height, animation.fps, *animation.world())
    legs, contacts = standing_legs(skin, vertices), foot_contacts(motion)
    scale = travel_scale(skin, vertices, legs, motion)
    if legs and (feet or floor):
        treadmill = np.zeros_like(motion.root) if motion.treadmill is None else scale * motion.treadmill
        posed = place_feet(posed, legs, contacts, scale, treadmill, plant=feet, ground=floor)
    if floor:
        posed = raise_head(raise_tail(posed) if legs else posed)
    if arms or floor:
        posed = clear_arms(posed, character.mesh.faces, body=arms, floor=floor)
    if floor:
        posed = lift_body(posed, legs) if legs else rest_on_floor(posed, scale * contacts.clearance.min(axis=1))
        posed = clear_floor(posed)
    polished = Animation.from_world(skin, animation.fps, animation.start, posed.turns, posed.positions)
    if not motion.loops:
        return polished
    rotations, translations = close_loop(polished.rotations, polished.translations, motion)
    return replace(polished, rotations=rotations, translations=translations)
