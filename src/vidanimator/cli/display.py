"""What the command line shows. Names and messages are printed as plain text, never as markup."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from vidanimator.engine.run import Watcher
from vidanimator.engine.store.pruning import Usage
from vidanimator.project.output.result import Result


@contextmanager
def progress_bars() -> Iterator[Watcher]:
    """Bars on a terminal. A log gets a line for each tenth of a long stage, on standard output."""
    if not sys.stderr.isatty():
        yield _Lines()
        return
    bars = _Bars()
    with bars.display:
        yield bars


class _Lines(Watcher):
    def __init__(self) -> None:
        self._tenths: dict[str, int] = {}

    def progress(self, stage: str, done: int, total: int) -> None:
        tenths = 10 * done // max(total, 1)
        if tenths > self._tenths.get(stage, 0):
            self._tenths[stage] = tenths
            click.echo(f"{stage}: {10 * tenths}%")


class _Bars(Watcher):
    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import Progress, TaskID, TimeElapsedColumn

        columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
        self.display = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._bars: dict[str, list[TaskID]] = {}  # two steps of one stage may run at once

    def started(self, stage: str) -> None:
        self._bars.setdefault(stage, []).append(self.display.add_task(stage, total=None))

    def progress(self, stage: str, done: int, total: int) -> None:
        self.display.update(self._bars[stage][-1], completed=done, total=total)

    def finished(self, stage: str) -> None:
        self.display.remove_task(self._bars[stage].pop())


def print_result(result: Result) -> None:
    for stage, report in result.stages.items():
        status = click.style("cached", dim=True) if report.cached else f"ran in {report.seconds:.1f} s"
        click.echo(f"{stage:14}{status}")
    print_warnings(result.warnings)
    print_paths(result.outputs.values())


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"{click.style('Warning:', fg='yellow')} {warning}")


def print_paths(paths: Iterable[Path]) -> None:
    click.secho("Results:", bold=True)
    for path in paths:
        click.echo(f"  {path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path}")


def describe_usage(usage: Usage) -> str:
    return f"{usage.entries} {'entry' if usage.entries == 1 else 'entries'}, {usage.size / 1e6:.1f} MB"


def print_usage(store: Path, stages: dict[str, Usage]) -> None:
    click.echo(f"Store: {store}")
    total = Usage(sum(usage.entries for usage in stages.values()), sum(usage.size for usage in stages.values()))
    for name, usage in (stages | {"total": total}).items():
        click.echo(f"{name:14}{describe_usage(usage)}")
