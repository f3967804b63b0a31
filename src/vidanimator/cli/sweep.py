"""The command `sweep`, and how the jobs of a sweep or a study are shown."""

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from vidanimator.engine.batch.jobs import Outcome
    from vidanimator.project.sweeps.plan import Sweep

SWEEP_OUT = "sweep"
_GRAMMAR_HELP = """\b
Values, for any setting that `vidanimator run --help` lists:
  polish=default,none             a list
  'motion.fps=range(24,61,12)'    a range
  'scene=glob(*)'                 all of a group's options
  'video=clips/*.mp4'             files, by a glob, a folder or a list
  'outputs=[glb]'                 one value, for every job

\b
Where the jobs run:
  runner.workers=N                processes (one for each core, up to 4)
  runner=dask runner.address=tcp://HOST:8786
"""


@click.command(epilog=_GRAMMAR_HELP)
@click.argument("file", metavar="PROJECT.yaml")
@click.argument("settings", nargs=-1, metavar="[KEY=A,B]...")
@click.option("-o", "--out", default=SWEEP_OUT, metavar="DIR", show_default=True, help="Where results go.")
def sweep(file: str, settings: tuple[str, ...], out: str) -> None:
    """Run a project for every combination of values.

    The values may also be in the file, under `sweep`. DIR gets a folder for each job, results.csv and a gallery.
    """
    from vidanimator.project.load import typed_path
    from vidanimator.project.sweeps.plan import read_sweep

    folder = typed_path("-o", out)
    show_sweep(read_sweep(typed_path("the project file", file), settings, folder), folder)


def show_sweep(planned: "Sweep", folder: Path) -> None:
    from vidanimator.cli.display import print_paths
    from vidanimator.reports.gallery import GALLERY_FILE, RESULTS_FILE
    from vidanimator.runs.sweep import run_sweep

    outcomes = run_sweep(planned, folder, job_lines(len(planned.combinations)))
    print_paths([folder / RESULTS_FILE, folder / GALLERY_FILE])
    raise_failures(outcomes)


def job_lines(total: int) -> Callable[["Outcome"], None]:
    numbers = count(1)
    click.echo(f"Running {total} {'job' if total == 1 else 'jobs'}")

    def show(outcome: "Outcome") -> None:
        status = f"ran in {outcome.seconds:.1f} s" if outcome.computed else click.style("cached", dim=True)
        if outcome.error:
            status = f"{click.style('failed:', fg='red')} {outcome.error}"
        click.echo(f"[{next(numbers):{len(str(total))}}/{total}] {outcome.name}  {status}")

    return show


def raise_failures(outcomes: Sequence["Outcome"]) -> None:
    from vidanimator.engine.batch.jobs import describe_failures

    if message := describe_failures(outcomes):
        raise click.ClickException(message)
