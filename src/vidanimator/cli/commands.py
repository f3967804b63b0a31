"""The commands. Each imports what it needs when it runs, so that --help is quick."""

import threading
import webbrowser
from pathlib import Path
from typing import Any

import click

from vidanimator.cli.project import animate, capture, demo, rig, run
from vidanimator.cli.schedule import schedule
from vidanimator.cli.study import study
from vidanimator.cli.sweep import sweep
from vidanimator.errors import InputError
from vidanimator.version import __version__

DEFAULT_PROJECT = "my-animation/project.yaml"
SECONDS_A_DAY = 86400


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(prog)s %(version)s")
def commands() -> None:
    """Animate any 3D mesh with the motion of a person in a video."""


for command in animate, run, demo, capture, rig, schedule, study, sweep:
    commands.add_command(command)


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


@commands.command("compile")
def compile_loops() -> None:
    """Compile the numerical code ahead of the first run.

    Without this, the first run after an install or an upgrade compiles it on one core, and is slower.
    """
    from vidanimator.runs.rehearsal import rehearse

    click.echo("Compiling, which takes up to a minute...")
    for part in rehearse():
        click.echo(f"Compiled {part}")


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
