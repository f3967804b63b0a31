"""Ratings to analyse, from the questionnaire's database or from a spreadsheet."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from vidanimator.study.questionnaire import MEASURES, METHODS, Questionnaire
from vidanimator.study.responses import Sitting

COLUMNS = ("participant", "case", "category", "method", *MEASURES)


@dataclass(frozen=True)
class Rating:
    """What one participant made of one side of one clip."""

    participant: str
    case: str
    category: str
    method: str
    scores: dict[str, float]  # by measure, without those left blank


@dataclass(frozen=True)
class Collected:
    ratings: list[Rating]
    study: Questionnaire | None = None
    sittings: list[Sitting] = field(default_factory=list)  # which only the database has
    previews: int = 0  # rows that a survey platform marks as the author's trials, and that were left out

    @property
    def participants(self) -> list[str]:
        return list(dict.fromkeys([each.participant for each in self.sittings or self.ratings]))

    def without(self, names: Sequence[str]) -> "Collected":
        ratings = [each for each in self.ratings if each.participant not in names]
        return replace(
            self, ratings=ratings, sittings=[each for each in self.sittings if each.participant not in names]
        )


def from_sittings(study: Questionnaire, sittings: list[Sitting]) -> Collected:
    ratings, questions = [], study.ratings()
    for sitting in sittings:
        scores: dict[tuple[str, str], dict[str, float]] = {}
        for question, value in sitting.answers.items():
            if question in questions:
                clip, method, measure = questions[question]
                scores.setdefault((clip.id, method), {})[measure] = int(value)
        ratings += [
            Rating(sitting.participant, clip.case, clip.category, method, scores.get((clip.id, method), {}))
            for clip in study.clips
            for method in METHODS
            if sitting.plays.get(clip.id)
        ]
    return Collected(ratings, study, sittings)
