"""A whole project, from Hydra's defaults and groups and from what the user set."""

import copy
import functools
import threading
from pathlib import Path
from typing import cast

from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from omegaconf import DictConfig, OmegaConf

from vidanimator.conf.schema import AUTO, CONFIG_FOLDER, GROUPS, IMPLIED, Project
from vidanimator.errors import InputError
from vidanimator.project.settings import Settings

_HYDRA = threading.Lock()  # Hydra keeps its state in a global


def compose_project(settings: Settings) -> Project:
    given = {key: value for key, value in settings.items() if value is not None}
    _settle_options(given)
    patches, keyframes = given.pop("patches", ()), given.pop("camera.keyframes", None)
    person, joints = given.pop("video.person", 0), given.pop("video.joints", None)
    for key, what in ("video.path", "a video or a BVH file"), ("character.path", "a mesh"):
        if key not in given:
            raise InputError(f"The project has no {key}; set it to {what}.")
    choices = tuple(f"{group}={given[f'{group}.option']}" for group in GROUPS if f"{group}.option" in given)
    config = copy.deepcopy(_defaults(choices))
    # Each value is a checked number, word or Path by now, so OmegaConf finds nothing to interpolate.
    for key, value in given.items():
        OmegaConf.update(config, key, value, merge=False)
    project = cast(Project, OmegaConf.to_object(config))
    project.patches, project.artifacts = patches, Path.cwd() / project.artifacts
    project.video.person, project.video.joints = person, joints
    project.camera.keyframes = keyframes
    _check_together(project)
    return project


def _settle_options(given: Settings) -> None:
    for key, (group, option) in IMPLIED.items():
        if key in given and given.setdefault(group, option) != option:
            raise InputError(f"{key} belongs to the option {option}, but {group} is {given[group]}; keep one of them.")
        if key not in given and given.get(group) == option:
            raise InputError(f"{group} is {option}, which needs {key}; add it.")


def group_defaults(group: str, option: str) -> dict[str, object]:
    """What choosing `option` sets."""
    return dict(cast(DictConfig, OmegaConf.load(CONFIG_FOLDER / group / f"{option}.yaml")))


@functools.cache
def _defaults(choices: tuple[str, ...]) -> DictConfig:
    with _HYDRA:
        ConfigStore.instance().store("vidanimator_schema", Project)
        # The caller may be a Hydra application itself.
        theirs, GlobalHydra.instance().hydra = GlobalHydra.instance().hydra, None
        try:
            with initialize_config_dir(str(CONFIG_FOLDER), job_name="vidanimator", version_base="1.3"):
                return compose("config", list(choices))
        finally:
            GlobalHydra.instance().hydra = theirs


def _check_together(project: Project) -> None:
    start, end = project.video.start or 0.0, project.video.end
    if end is not None and end <= start:
        raise InputError(f"video.end is {end:g} s, which is not after the start at {start:g} s; choose a later end.")
    if not project.source_is_video or project.capture.option not in ("default", "fast"):
        if "overlay" in project.outputs:
            raise InputError("outputs has overlay, which needs a video and capture=default or fast; leave it out.")
        if project.video.person != 0:
            raise InputError("video.person needs a video and capture=default or fast; leave it out.")
    if project.render.layout == "side_by_side" and not project.source_is_video:
        raise InputError("render.layout is side_by_side, which needs a video as the source; set it to single.")
    if not project.scene.path and (project.scene.spot or project.scene.scale != 1):
        raise InputError("scene.scale and scene.spot place a set of your own; add scene.path, or leave them out.")
    up, forward = project.character.up, project.character.forward
    if up != AUTO and up.lstrip("-") == forward.lstrip("-"):
        raise InputError(f"character.up ({up}) and character.forward ({forward}) lie on one axis; change one of them.")
