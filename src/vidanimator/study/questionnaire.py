"""A built study: its texts, and which method is on which side of each clip. Participants never see it whole."""

import hashlib
import json
import math
import reprlib
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from vidanimator.errors import InputError

VERSION = 1  # of study.json, and of the database of responses
STUDY_FILE, RESPONSES_FILE, STIMULI_FOLDER = "study.json", "responses.db", "stimuli"
METHODS, MEASURES, SIDES = ("baseline", "refined"), ("similarity", "smoothness"), ("left", "right")
TOP_RATING = 6
OPEN_QUESTION = "open"
WORDING = {
    "language": "en",
    "instructions": "You will see short clips. In each, a person moves in the centre, and a 3D character on "
    "either side copies them. Rate each character. There are no right or wrong answers.",
    "similarity": "The character moves like the person in the centre.",
    "smoothness": "The character's motion is smooth and natural.",
    "open": "Which characters made an impression on you? What was good about their motion, and what was not?",
    "lowest": "Strongly disagree",
    "highest": "Strongly agree",
    "left": "Left",
    "right": "Right",
    "source": "Person",
    "agree": "I agree to take part",
    "start": "Start",
    "about": "About you",
    "optional": "You may leave any of this blank.",
    "clear": "Clear",
    "back": "Back",
    "next": "Next",
    "finish": "Finish",
    "play": "Play",
    "watch": "Watch the clip to its end first.",
    "missing": "Please give all four ratings.",
    "unplayable": "This clip does not play here. Try again, or go on without rating it.",
    "retry": "Try again",
    "unsent": "No connection. Keep this page open: your answers are sent as soon as it is back.",
    "thanks": "Thank you. Your answers are saved.",
    "again": "Start for another person",
}
# The wording that gives an answer its meaning, unlike a button's or a notice's.
ASKING_WORDS = ("instructions", *MEASURES, OPEN_QUESTION, "lowest", "highest", *SIDES, "source")

_Item = TypeVar("_Item")


class Background(BaseModel):
    """A question about the participant."""

    question: str
    kind: Literal["choice", "number", "text"]
    options: list[str] = []
    min: float | None = None  # of a number
    max: float | None = None

    @property
    def id(self) -> str:
        return f"{self.kind}/{self.question}"

    def accepts(self, answer: str) -> bool:
        if self.kind == "text" or answer == "":
            return True
        if self.kind == "choice":
            return answer in self.options
        try:
            value = float(answer)
        except ValueError:
            return False
        return (
            math.isfinite(value) and (self.min is None or value >= self.min) and (self.max is None or value <= self.max)
        )


class Clip(BaseModel):
    id: str  # the stimulus files' name, without its ending
    case: str
    category: str
    left: str  # the method shown there
    right: str


class Questionnaire(BaseModel):
    version: int = VERSION
    title: str
    seed: int
    consent: str
    background: list[Background]
    wording: dict[str, str]
    clips: list[Clip]

    def ratings(self) -> dict[str, tuple[Clip, str, str]]:
        """Each rating question's clip, method and measure, by its id."""
        return {
            f"{clip.id}/{side}/{measure}": (clip, getattr(clip, side), measure)
            for clip in self.clips
            for side in SIDES
            for measure in MEASURES
        }

    def change_from(self, earlier: "Questionnaire") -> str | None:
        """What would give the answers to `earlier` another meaning here, if anything."""
        shown, shown_before = ([(clip.id, clip.left) for clip in each.clips] for each in (self, earlier))
        if (shown, self.seed) != (shown_before, earlier.seed):
            return "other clips"
        for name in ASKING_WORDS:
            if self.wording[name] != earlier.wording[name]:
                return f"questions in which wording.{name} was {reprlib.repr(earlier.wording[name])}"
        options = {asked.id: set(asked.options) for asked in self.background}
        for asked in earlier.background:
            if options.get(asked.id) != set(asked.options):
                return f"the background question {reprlib.repr(asked.question)} as it was before"
        return None


def read_questionnaire(folder: Path) -> Questionnaire:
    if not (file := folder / STUDY_FILE).is_file():
        raise InputError(f"{folder} is not a built study; give the folder that `vidanimator study build` wrote.")
    return parse_questionnaire(file.read_bytes(), file)


def parse_questionnaire(text: str | bytes, origin: Path) -> Questionnaire:
    try:
        data = json.loads(text)
        if data["version"] > VERSION:
            raise InputError(f"{origin} was made by a newer VidAnimator; upgrade this one.")
        return Questionnaire.model_validate(data)
    except (json.JSONDecodeError, UnicodeDecodeError, ValidationError, KeyError, TypeError):
        raise InputError(f"{origin} is damaged; run `vidanimator study build` again.") from None


def shuffled(items: Iterable[_Item], *seed: object) -> list[_Item]:
    """An order that the seed settles, in every release of Python."""
    drawn = {hashlib.sha256(json.dumps([*seed, index]).encode()).digest(): item for index, item in enumerate(items)}
    return [drawn[key] for key in sorted(drawn)]


def draw_sides(cases: int, seed: int) -> list[list[str]]:
    """Left and right for each case. Neighbours are opposite, so sides balance and a case added last moves no other."""
    return [shuffled(METHODS, seed, "sides", case // 2)[:: -1 if case % 2 else 1] for case in range(cases)]
