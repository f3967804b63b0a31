"""Film one case of a study: the source between two animations."""

from pathlib import Path

from vidanimator.capture.choice import Person
from vidanimator.capture.people import People, follow
from vidanimator.model.performance import Performance
from vidanimator.render.settings import RenderSettings
from vidanimator.reporting import Reporter
from vidanimator.study.stimulus import Side, write_stimulus


def run(
    reporter: Reporter,
    left_performance: Performance,
    right_performance: Performance,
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
    left = Side(left_performance, settings[0])
    write_stimulus([left, Side(right_performance, settings[1])], path, landmarks, file, reporter)
