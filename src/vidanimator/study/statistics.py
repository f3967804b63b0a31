"""The study's statistics. A participant is one observation: their mean over the cases that they rated on both sides."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import stats

from vidanimator.study.questionnaire import MEASURES, METHODS
from vidanimator.study.ratings import Collected, Rating

VERSION = 1  # of summary.json
CONFIDENCE = 0.95
DIGITS = 10  # at which two differences are a tie: means of sevenths differ in their last bits
MOST_EXACT = 50  # participants, up to which the Wilcoxon p is exact


def paired_means(ratings: Sequence[Rating], measure: str) -> dict[str, np.ndarray]:
    """Each participant's baseline and refined means."""
    return {participant: np.mean(pairs, axis=0) for participant, pairs in _pairs(ratings, measure).items()}


def _pairs(ratings: Sequence[Rating], measure: str) -> dict[str, list[list[float]]]:
    sides: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for rating in ratings:
        if measure in rating.scores:
            sides[rating.participant, rating.case][rating.method] = rating.scores[measure]
    pairs = defaultdict(list)
    for (participant, _), scores in sides.items():
        if len(scores) == len(METHODS):
            pairs[participant].append([scores[method] for method in METHODS])
    return pairs


def compare(ratings: Sequence[Rating], measure: str) -> dict[str, Any]:
    """Differences are refined less baseline, and tests two-sided. What the data cannot give is None."""
    baseline, refined = np.reshape(list(paired_means(ratings, measure).values()), (-1, 2)).T
    differences = np.round(refined - baseline, DIGITS)
    found: dict[str, Any] = {"n": len(differences), "t": None, "df": None, "p": None, "cohens_dz": None}
    for name, values in {"baseline": baseline, "refined": refined, "difference": differences}.items():
        found |= {f"{name}_{figure}": value for figure, value in _describe(values).items()}
    if len(set(differences)) > 1:
        test = stats.ttest_rel(refined, baseline)
        found |= {"t": float(test.statistic), "df": int(test.df), "p": float(test.pvalue)}
        found["cohens_dz"] = found["difference_mean"] / found["difference_sd"]
    return found | _wilcoxon(differences[differences != 0])


def _describe(values: np.ndarray) -> dict[str, Any]:
    if len(values) < 2:
        return {"mean": float(values[0]) if len(values) else None, "sd": None, "ci": None}
    mean, deviation = float(values.mean()), float(values.std(ddof=1))
    margin = float(stats.t.ppf((1 + CONFIDENCE) / 2, len(values) - 1) * deviation / np.sqrt(len(values)))
    return {"mean": mean, "sd": deviation, "ci": [mean - margin, mean + margin]}


def _wilcoxon(differences: np.ndarray) -> dict[str, float | None]:
    if not len(differences):
        return {"wilcoxon_w": None, "wilcoxon_p": None, "rank_biserial": None}
    ranks = stats.rankdata(np.abs(differences))
    above, below = float(ranks[differences > 0].sum()), float(ranks[differences < 0].sum())
    if len(ranks) > MOST_EXACT:
        p = stats.wilcoxon(differences, method="asymptotic").pvalue
    else:
        # Ratings tie often, and SciPy's exact method assumes that they never do. Tied ranks are whole when doubled.
        chances = np.ones(1)
        for rank in (2 * ranks).astype(int):
            chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
        p = min(2 * chances[: int(2 * min(above, below)) + 1].sum(), 1.0)
    return {"wilcoxon_w": min(above, below), "wilcoxon_p": float(p), "rank_biserial": (above - below) / (above + below)}


def summarise(collected: Collected, excluded: Sequence[str] = ()) -> dict[str, Any]:
    """The contents of summary.json. `excluded` names those whom the researcher has already taken out."""
    ratings, sittings = collected.ratings, collected.sittings
    pairs = [_pairs(ratings, measure) for measure in MEASURES]
    analysed = {participant for each in pairs for participant in each}
    given = sum(len(rating.scores) for rating in ratings)
    return {
        "version": VERSION,
        "participants": len(analysed),
        **{measure: compare(ratings, measure) for measure in MEASURES},
        "categories": _breakdown(ratings, "category"),
        "cases": _breakdown(ratings, "case"),
        "exclusions": {
            "clips_not_played": sum(not played for sitting in sittings for played in sitting.plays.values()),
            "blank_ratings": len(MEASURES) * len(ratings) - given,
            "unpaired_ratings": given - len(METHODS) * sum(len(found) for each in pairs for found in each.values()),
            "participants_without_ratings": len(set(collected.participants) - analysed),
            "participants_by_request": len(excluded),
            "previews": collected.previews,
        },
        "unfinished": sum(not each.finished_at and each.participant in analysed for each in sittings),
        "minutes": _describe(np.array([each.minutes for each in sittings if each.minutes is not None])),
    }


def grouped(ratings: Sequence[Rating], field: str) -> dict[str, list[Rating]]:
    groups = defaultdict(list)
    for rating in sorted(ratings, key=lambda rating: getattr(rating, field).casefold()):
        groups[getattr(rating, field)].append(rating)
    return groups


def _breakdown(ratings: Sequence[Rating], field: str) -> dict[str, Any]:
    groups = grouped(ratings, field).items()
    return {name: {measure: compare(group, measure) for measure in MEASURES} for name, group in groups}
