"""Polish: planted feet, a solid floor, and arms that stay out of the body."""

from dataclasses import replace

import numpy as np

from vidanimator.model.actor import Actor
from vidanimator.model.clip import Clip
from vidanimator.model.human.contacts import foot_contacts
from vidanimator.model.loops import close_loop
from vidanimator.model.performance import Performance
from vidanimator.model.retargeting.alignment import travel_scale
from vidanimator.model.retargeting.anatomy import Anatomy
from vidanimator.model.retargeting.stance import standing_legs
from vidanimator.polish.arms import clear_arms
from vidanimator.polish.floor import clear_floor, lift_body, raise_head, raise_tail, rest_on_floor
from vidanimator.polish.footing import place_feet
from vidanimator.polish.posed import Posed
from vidanimator.polish.settings import PolishSettings


def polish_clip(human: Clip, actor: Actor, clip: Clip, settings: PolishSettings = PolishSettings()) -> Performance:
    """`clip` is the human's movement as transfer put it on the actor."""
    if not (settings.feet or settings.floor or settings.arms):
        return Performance.solo(actor, clip)
    anatomy = Anatomy.of(actor)
    posed, legs, contacts = Posed(anatomy, clip.fps, *clip.from_rest()), standing_legs(anatomy), foot_contacts(human)
    scale = travel_scale(anatomy, legs, human.skeleton)
    treadmill = None if human.treadmill is None else scale * human.treadmill
    if legs and (settings.feet or settings.floor):
        posed = place_feet(
            posed, legs, contacts, scale, np.zeros((clip.frames, 3)) if treadmill is None else treadmill, settings
        )
    if settings.floor:
        posed = raise_head(raise_tail(posed) if legs else posed)
    if settings.arms or settings.floor:
        posed = clear_arms(posed, settings)
    if settings.floor:
        posed = lift_body(posed, legs) if legs else rest_on_floor(posed, scale * contacts.clearance.min(axis=1))
        posed = clear_floor(posed)
    polished = replace(anatomy.clip(clip, posed.turns, posed.positions), treadmill=treadmill)
    return Performance.solo(actor, close_loop(polished) if human.loops else polished)
