"""The command `schedule`."""

import click

from vidanimator.errors import InputError
from vidanimator.project.output.result import DEFAULT_OUT

SECONDS_A_YEAR = 366 * 86400


@click.command()
@click.argument("file", metavar="FILE.yaml")
@click.argument("settings", nargs=-1, metavar="[KEY=VALUE]...")
@click.option("--cron", metavar="EXPR", help="When to run, in local time, such as '0 3 * * *'.")
@click.option(
    "--every", type=click.IntRange(1, SECONDS_A_YEAR), metavar="SECONDS", help="Run now, and then this often."
)
@click.option("-o", "--out", default=DEFAULT_OUT, metavar="DIR", show_default=True, help="Where results go.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Of the UI: by default 4200, or any free one.")
def schedule(
    file: str, settings: tuple[str, ...], cron: str | None, every: int | None, out: str, port: int | None
) -> None:
    """Rerun a project, a sweep or a study build at set times.

    Each run computes only what has changed. Runs are shown in a local Prefect UI, or in the server that
    PREFECT_API_URL names.
    """
    from vidanimator.project.load import typed_path
    from vidanimator.runs.schedule import serve_schedule

    when = cron or every
    if not when or (cron and every):
        raise InputError("Say when to run with either --cron EXPR or --every SECONDS.")
    serve_schedule(typed_path("the file", file), settings, typed_path("-o", out), when, port, click.echo)
