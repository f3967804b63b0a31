"""Film one case of a study: the source between two animations."""

from pathlib import Path

from vidanimator.capture.choice import Person
from vidanimator.capture.people import People, follow
from vidanimator.model.animation import Animation
from vidanimator.model.character import Character
from vidanimator.render.settings import RenderSettings
from vidanimator.reporting import Reporter
from vidanimator.study.stimulus import Side, write_stimulus


def run(
    reporter: Reporter,
    left_character: Character,
    left_animation: Animation,
    right_character: Character,
    right_animation: Animation,
    settings: tuple[RenderSettings, RenderSettings],
    people: People | None,
    person: Person,
    path: Path,
    start: float | None,
    end: float | None,
    file: Path,
) -> None:
    landmarks = None
    if people:
        people, chosen = follow(people, person, path, start, end)
        landmarks = people.landmarks(chosen)
    left = Side(left_character.mesh, left_animation, settings[0])
    write_stimulus([left, Side(right_character.mesh, right_animation, settings[1])], path, landmarks, file, reporter)
