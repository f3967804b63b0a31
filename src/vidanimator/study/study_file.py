"""A study file: its texts, and the two projects that each case compares."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vidanimator.conf.schema import Project
from vidanimator.errors import InputError
from vidanimator.project import values
from vidanimator.project.compose import compose_project
from vidanimator.project.project_file import read_project_file, read_yaml
from vidanimator.project.runner import RUNNER_KEYS, Runner, read_runner
from vidanimator.project.settings import Settings, overridden, read_extended, read_overrides, read_settings
from vidanimator.project.values import Raw, Reader
from vidanimator.study.questionnaire import METHODS, WORDING, Background, Questionnaire

DEFAULT_TITLE = "How well do these characters move?"
DEFAULT_CONDITIONS: dict[str, Settings] = {"baseline": {"patches": ()}, "refined": {}}
PANE_HEIGHT = 540  # pixels, unless render.size says otherwise


@dataclass(frozen=True)
class Case:
    name: str
    category: str
    projects: dict[str, Project]  # by method


@dataclass(frozen=True)
class Study:
    questionnaire: Questionnaire  # as yet without clips
    cases: list[Case]
    runner: Runner


def read_study(file: Path, overrides: Sequence[str] = ()) -> Study:
    raw = read_yaml(file, "give a study file, in YAML, with a list of cases")
    own, shared = read_extended(raw, _STUDY_KEYS)
    if not own.get("cases"):
        raise raw.error(
            "the study has no cases; list them under `cases`, each with a category, a video and a character"
        )
    runner, overrides = read_runner(own, overrides)
    conditions, typed = own.get("conditions", DEFAULT_CONDITIONS), read_overrides(overrides)
    cases = [_case(item, shared, conditions, typed) for item in own["cases"]]
    _check_distinct(raw, [case.name for case in cases], "two cases are named", "give each its own `name`")
    questionnaire = Questionnaire(
        title=own.get("title", DEFAULT_TITLE),
        seed=own.get("seed", 0),
        consent=own.get("consent", "").strip(),
        background=own.get("background", []),
        wording=WORDING | own.get("wording", {}),
        clips=[],
    )
    return Study(questionnaire, cases, runner)


def _case(raw: Raw, shared: Settings, conditions: Mapping[str, Settings], typed: Settings) -> Case:
    if not isinstance(raw.value, Mapping):
        raise raw.refuse("give keys and values, such as {category: humanoid, project: hero.yaml}")
    own, settings = read_extended(raw, _CASE_KEYS)
    if "category" not in own:
        raise raw.error(f"{raw.key} has no category; add one, such as humanoid")
    base: Settings = {}
    # What the study sets for all cases comes after a case's project, so that they share one look.
    for layer in read_project_file(own["project"]) if "project" in own else {}, shared, settings, typed:
        base = overridden(base, layer)
    sizes = {"render.size": (shared | settings | typed).get("render.size") or PANE_HEIGHT, "outputs": ["glb"]}
    projects = {}
    for method in METHODS:
        chosen = overridden(overridden(base, conditions.get(method, {})), own.get(method, {}))
        try:
            projects[method] = compose_project(overridden(chosen, sizes))
        except InputError as error:
            raise raw.error(f"{raw.key}: {str(error).removesuffix('.')}") from None
    one, other = projects.values()
    if not one.source_is_video:
        raise raw.error(f"{raw.key} has no video to show in the centre; give one in place of {one.video.path.name}")
    for section in "video", "camera", "artifacts":
        if getattr(one, section) != getattr(other, section):
            raise raw.error(f"the two sides of {raw.key} differ in {section}, which they share; set it for both")
    return Case(own.get("name", f"{one.character.path.stem}-{one.video.path.stem}"), own["category"], projects)


def _condition(raw: Raw) -> Settings:
    if not isinstance(raw.value, Mapping):
        raise raw.refuse("give a project's keys, such as {polish: none}")
    return read_settings(raw)


def _numbered(raw: Raw, noun: str) -> list[Raw]:
    return [raw.part(f"{noun} {n}", item.value) for n, item in enumerate(values.items(raw), 1) if not item.is_null]


def _background(raw: Raw) -> list[Background]:
    questions = []
    for item in _numbered(raw, "background question"):
        readers: dict[str, Reader] = {
            "question": values.text,
            "kind": values.one_of("choice", "number", "text"),
            "options": lambda part: list(dict.fromkeys(map(values.text, values.items(part)))),
            "min": values.number(),
            "max": values.number(),
        }
        given: dict[str, Any] = values.record(item, readers, ["question"])
        if (given.setdefault("kind", "choice" if "options" in given else "text") == "choice") != bool(
            given.get("options")
        ):
            raise raw.error(f"{item.key} needs options if it is a choice, and none otherwise; correct one of them")
        if given.get("min", -math.inf) > given.get("max", math.inf):
            raise raw.error(f"{item.key} has a min above its max; correct one of them")
        questions.append(Background(**given))
    _check_distinct(raw, [asked.question for asked in questions], "two background questions ask", "keep one")
    return questions


def _check_distinct(raw: Raw, names: list[str], fault: str, remedy: str) -> None:
    folded = [name.casefold() for name in names]
    for name in names:
        if folded.count(name.casefold()) > 1:
            raise raw.error(f"{fault} {name!r}; {remedy}")


_CONDITIONS: dict[str, Reader] = dict.fromkeys(METHODS, _condition)
_CASE_KEYS: dict[str, Reader] = {"name": values.text, "category": values.text, "project": values.path, **_CONDITIONS}
_STUDY_KEYS: dict[str, Reader] = {
    "title": values.text,
    "seed": values.whole_number(0, 2**53),
    "consent": values.text,
    "background": _background,
    "wording": lambda raw: values.record(raw, dict.fromkeys(WORDING, values.text)),
    "conditions": lambda raw: values.record(raw, _CONDITIONS),
    "cases": lambda raw: _numbered(raw, "case"),
    **RUNNER_KEYS,
}
