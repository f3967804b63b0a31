"""The commands. Each imports what it needs when it runs, so that --help is quick."""

import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vidanimator.api import DEFAULT_OUT
from vidanimator.cli.schedule import schedule
from vidanimator.cli.study import study
from vidanimator.cli.sweep import sweep
from vidanimator.errors import InputError
from vidanimator.sample_files import SAMPLE_CHARACTERS, SAMPLE_VIDEO, SAMPLES, sample_character
from vidanimator.version import __version__

if TYPE_CHECKING:
    from vidanimator.conf.schema import Project

DEFAULT_PROJECT = "my-animation/project.yaml"
SECONDS_A_DAY = 86400

_SETTINGS_HELP = """\b
Settings, with their defaults:
  video.start, video.end          seconds (the whole clip)
  video.person                    whom to follow, by prominence (0)
  character.up, character.forward auto, x, y, z, -x, -y or -z (auto)
  character.height                metres (by the mesh)
  motion.fps                      (30)
  motion.in_place, .mirror, .loop (false)
  capture                         default, fast or deepmotion
  transfer                        geometric or learned (geometric)
  polish                          default or none; switches .feet, .floor, .arms
  scene                           studio, stage, meadow, toon, neon, green,
                                  transparent or a mesh file (studio)
  camera                          follow, fixed, orbit or dolly (follow)
  render.aspect                   landscape, vertical or square (landscape)
  render.size                     pixels on the shorter side (720)
  render.layout                   single or side_by_side (single)
  outputs                         any of glb, bvh, mp4, gif, webm, obj, usd,
                                  fbx and overlay ([glb,bvh,mp4])
  artifacts                       the cache's folder (./artifacts)
  device                          of the networks: auto, cpu or gpu (auto)
"""


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(prog)s %(version)s")
def commands() -> None:
    """Animate an unrigged 3D mesh with the motion of a person in a video."""


commands.add_command(schedule)
commands.add_command(study)
commands.add_command(sweep)


def _run_options(command: Callable[..., None]) -> Callable[..., None]:
    out = click.option("-o", "--out", default=DEFAULT_OUT, metavar="DIR", show_default=True, help="Where results go.")
    return out(click.argument("settings", nargs=-1, metavar="[KEY=VALUE]...")(command))


@commands.command(epilog=_SETTINGS_HELP)
@click.argument("source")
@click.argument("character")
@_run_options
def animate(source: str, character: str, settings: tuple[str, ...], out: str) -> None:
    """Make a mesh perform the motion in a video.

    SOURCE is a video of a person, a BVH file or a folder of OBJ frames.
    CHARACTER is an OBJ, GLB, glTF, FBX, PLY or STL mesh.
    """
    from vidanimator.project.load import project_from_paths

    _animate(project_from_paths(source, character, overrides=settings), out)


@commands.command(epilog=_SETTINGS_HELP)
@click.argument("project", metavar="PROJECT.yaml")
@_run_options
def run(project: str, settings: tuple[str, ...], out: str) -> None:
    """Run a project file, with its patches."""
    from vidanimator.project.load import project_from_file

    _animate(project_from_file(project, settings), out)


@commands.command(epilog=_SETTINGS_HELP, options_metavar=f"[OPTIONS] [{'|'.join(SAMPLE_CHARACTERS)}]")
@_run_options
def demo(settings: tuple[str, ...], out: str) -> None:
    """Animate a built-in character with a built-in video."""
    from vidanimator.project import values
    from vidanimator.project.load import project_from_paths

    name = SAMPLE_CHARACTERS[0]
    if settings and "=" not in settings[0]:
        name = values.one_of(*SAMPLE_CHARACTERS)(values.Raw("the sample character", settings[0], SAMPLES))
        settings = settings[1:]
    known = ("character.up=y", "character.forward=z")
    _animate(project_from_paths(SAMPLE_VIDEO, sample_character(name), overrides=known + settings), out)


@commands.command()
@click.argument("project", default=DEFAULT_PROJECT, metavar="[PROJECT.yaml]")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="By default 8750, or any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def studio(project: str, port: int | None, no_browser: bool) -> None:
    """Make and correct an animation in the browser.

    Every change is saved in PROJECT.yaml, which need not exist yet (by default, my-animation/project.yaml).
    """
    from vidanimator.project.load import typed_path
    from vidanimator.server.launch import serve

    def announce(address: str) -> None:
        click.echo(f"The studio is at {address}\nChanges are saved in {file}. Press Ctrl-C to stop.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    file = typed_path("the project file", project)
    serve(file, port, announce)


def _animate(project: "Project", out: str) -> None:
    from vidanimator.cli.display import print_result, progress_bars
    from vidanimator.flows.animate import animate_project
    from vidanimator.project.load import typed_path

    with progress_bars() as watcher:
        result = animate_project(project, typed_path("-o", out), watcher)
    print_result(result)


@commands.group()
def cache() -> None:
    """Look at or empty the store of computed stages."""


def _store(context: click.Context, parameter: click.Parameter, setting: str) -> Path:
    from vidanimator.project.load import typed_path

    store = typed_path("artifacts", setting.removeprefix("artifacts="))
    if store.is_file():
        raise InputError(f"{store} is a file; name the store's folder with artifacts=DIR.")
    return store


_store_argument: Any = click.argument("store", default="artifacts", metavar="[artifacts=DIR]", callback=_store)


@cache.command()
@_store_argument
def info(store: Path) -> None:
    """Show what each stage keeps in the store."""
    from vidanimator.cli.display import print_usage
    from vidanimator.engine.store.pruning import measure_store

    print_usage(store, measure_store(store))


@cache.command()
@_store_argument
@click.option("--older-than", type=click.FloatRange(0), default=0, metavar="DAYS", help="Keep what was used since.")
def prune(store: Path, older_than: float) -> None:
    """Empty the store, but for what running jobs use."""
    from vidanimator.cli.display import describe_usage
    from vidanimator.engine.store.pruning import prune_store

    click.echo(f"Removed {describe_usage(prune_store(store, older_than * SECONDS_A_DAY))} from {store}")
