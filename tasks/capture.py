"""Choose a person and fit the skeleton to their landmarks. Where there are several, picture them in `file`."""

from pathlib import Path

from vidanimator.capture.choice import Person
from vidanimator.capture.fit.fitting import fit_motion
from vidanimator.capture.people import People, follow
from vidanimator.capture.people_picture import several_people, write_people_picture
from vidanimator.model.clip import Clip
from vidanimator.reporting import Reporter


def run(
    reporter: Reporter,
    people: People,
    person: Person,
    path: Path,
    start: float | None,
    end: float | None,
    fps: float,
    file: Path,
) -> Clip:
    people, chosen = follow(people, person, path, start, end)
    if len(people.tracks) > 1:
        write_people_picture(people, chosen, path, file)
        reporter.warn(several_people(people, chosen, file.name))
    return fit_motion(people.landmarks(chosen), fps, reporter)
