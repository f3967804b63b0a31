"""The files that an analysis writes."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from vidanimator.reports.pages import render_page
from vidanimator.reports.tables import csv_bytes
from vidanimator.study.questionnaire import MEASURES, METHODS, OPEN_QUESTION, TOP_RATING, Background
from vidanimator.study.ratings import COLUMNS, Collected, Rating
from vidanimator.study.statistics import grouped, paired_means, summarise

REPORT_FILE, SUMMARY_FILE = "report.html", "summary.json"


def analysis_files(
    collected: Collected, excluded: Sequence[str], source: str
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The summary, and every file by its name."""
    summary, ratings, study = summarise(collected, excluded), collected.ratings, collected.study
    methods = {name: {each: _bar(summary, ratings, each, name) for each in MEASURES} for name in METHODS}
    categories = {
        name: {each: _bar(summary["categories"][name], group, each, "refined") for each in MEASURES}
        for name, group in grouped(ratings, "category").items()
    }
    common = {"measures": MEASURES, "top": TOP_RATING}
    files = {
        "methods.svg": render_page("bars.svg", series=methods, tests=summary, **common),
        "categories.svg": render_page("bars.svg", series=categories, tests=None, **common),
        "ratings.csv": csv_bytes(
            COLUMNS,
            ([r.participant, r.case, r.category, r.method, *map(r.scores.get, MEASURES)] for r in ratings),
        ),
        SUMMARY_FILE: (json.dumps(summary, indent=2, allow_nan=False) + "\n").encode(),
    }
    background = study.background if study and collected.sittings else []
    if collected.sittings:
        files["participants.csv"] = _participants(collected, background)
    page = render_page(
        "report.html",
        title=study.title if study else "Questionnaire study",
        source=source,
        summary=summary,
        excluded=excluded,
        methods=methods,
        categories=categories,
        background={asked.question: _tally(collected, asked) for asked in background},
        comments={each.participant: text for each in collected.sittings if (text := each.answers.get(OPEN_QUESTION))},
        files=list(files),
        **common,
    )
    return summary, {REPORT_FILE: page} | files


def _bar(figures: dict[str, Any], ratings: Sequence[Rating], measure: str, method: str) -> dict[str, Any]:
    points = [float(means[METHODS.index(method)]) for means in paired_means(ratings, measure).values()]
    return {"mean": figures[measure][f"{method}_mean"], "ci": figures[measure][f"{method}_ci"], "points": points}


def _participants(collected: Collected, background: Sequence[Background]) -> bytes:
    header = ["participant", "started_at", "finished_at", "minutes", "clips_not_played"]
    rows = (
        [
            *(each.participant, each.started_at, each.finished_at, each.minutes and round(each.minutes, 2)),
            sum(not played for played in each.plays.values()),
            *(each.answers.get(asked.id) for asked in background),
            each.answers.get(OPEN_QUESTION),
        ]
        for each in collected.sittings
    )
    return csv_bytes([*header, *(asked.question for asked in background), "comment"], rows)


def _tally(collected: Collected, asked: Background) -> str:
    given = [str(answer) for each in collected.sittings if (answer := each.answers.get(asked.id))]
    if not given:
        return "No answers"
    if asked.kind != "number":
        return "; ".join(f"{answer}: {count}" for answer, count in Counter(given).most_common())
    numbers = np.array(given, float)
    return f"{numbers.min():g} to {numbers.max():g}, with a mean of {numbers.mean():.1f} ({len(given)} answers)"
