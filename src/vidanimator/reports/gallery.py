"""A sweep's table of results, and its gallery with plots."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from vidanimator.reports.pages import render_page
from vidanimator.reports.tables import csv_bytes

RESULTS_FILE, GALLERY_FILE = "results.csv", "index.html"
FIGURES = {
    "foot_slide": ("Foot slide", "% of height a second"),
    "penetration": ("Penetration", "% of the lower arms"),
    "missed_touches": ("Missed touches", "% of touching time"),
    "bone_stretch": ("Bone stretch", "% of a limb"),
    "edge_stretch": ("Edge stretch", "% of edges"),
    "webbing": ("Webbing", "% of the surface"),
    "jitter": ("Jitter", "heights/s³"),
}


@dataclass(frozen=True)
class Row:
    name: str
    values: dict[str, str]  # by swept key
    error: str
    seconds: float
    cached: tuple[str, ...]  # stages
    computed: tuple[str, ...]
    quality: dict[str, float]
    warnings: tuple[str, ...]
    files: dict[str, str]  # from the sweep's folder, by format


def results_table(keys: Sequence[str], rows: Sequence[Row]) -> bytes:
    header = ["job", *keys, "status", "error", "seconds", "cache_hits", "computed", *FIGURES, "warnings"]
    return csv_bytes(header, (_cells(row, keys) for row in rows))


def _cells(row: Row, keys: Sequence[str]) -> list[object]:
    run = ["failed" if row.error else "ok", row.error, round(row.seconds, 2), len(row.cached), " ".join(row.computed)]
    return [row.name, *map(row.values.get, keys), *run, *map(row.quality.get, FIGURES), " ".join(row.warnings)]


def gallery_page(keys: Sequence[str], rows: Sequence[Row]) -> bytes:
    labels = {key: _short_labels(list(dict.fromkeys(row.values[key] for row in rows))) for key in keys}
    measured = [row for row in rows if row.quality]
    plots = {
        key: {label: _spreads([row for row in measured if row.values[key] == value]) for value, label in names.items()}
        for key, names in labels.items()
        if measured and len(names) > 1
    }
    tops = {figure: max((row.quality[figure] for row in measured), default=0) for figure in FIGURES}
    return render_page("gallery.html", rows=rows, labels=labels, plots=plots, tops=tops, figures=FIGURES)


def _spreads(rows: Sequence[Row]) -> dict[str, dict[str, object]]:
    found = {figure: [row.quality[figure] for row in rows] for figure in FIGURES}
    return {figure: {"each": each, "mean": fmean(each)} for figure, each in found.items() if each}


def _short_labels(values: list[str]) -> dict[str, str]:
    """Paths lose the folders that they all share."""
    shared = re.sub(r"[^/\\]*\Z", "", os.path.commonprefix(values))  # noqa: RUF071 (values need not be paths)
    is_path = len(shared) > 1 and not shared.startswith(("[", "{"))
    return {value: value.removeprefix(shared) if is_path else value for value in values}
