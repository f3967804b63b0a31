"""The commands under `study`."""

import click

from vidanimator.cli.sweep import job_lines, raise_failures


@click.group()
def study() -> None:
    """Compare two methods in a blind questionnaire."""


@study.command()
@click.argument("file", metavar="STUDY.yaml")
@click.argument("settings", nargs=-1, metavar="[KEY=VALUE]...")
@click.option("-o", "--out", default="study", metavar="DIR", show_default=True, help="Where the study goes.")
def build(file: str, settings: tuple[str, ...], out: str) -> None:
    """Make the clips, the sheet of questions and the key."""
    from vidanimator.cli.display import print_paths, print_warnings
    from vidanimator.project.load import typed_path
    from vidanimator.runs.study import KEY_FILE, SHEET_FILE, build_study
    from vidanimator.study.study_file import read_study

    planned, folder = read_study(typed_path("the study file", file), settings), typed_path("-o", out)
    outcomes = build_study(planned, folder, job_lines(len(planned.cases)))
    print_warnings(f"{outcome.name}: {warning}" for outcome in outcomes for warning in outcome.warnings)
    raise_failures(outcomes)
    print_paths([(folder / SHEET_FILE).parent, folder / SHEET_FILE, folder / KEY_FILE])


@study.command()
@click.argument("folder", default="study", metavar="[DIR]")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 opens it to other devices.")
@click.option("--port", type=click.IntRange(0, 65535), default=8760, metavar="N", show_default=True)
def serve(folder: str, host: str, port: int) -> None:
    """Serve the questionnaire of a built study.

    Answers are saved in DIR/responses.db as they are given.
    """
    import socket

    from vidanimator.project.load import typed_path
    from vidanimator.study.questionnaire import RESPONSES_FILE
    from vidanimator.study.serving import serve_study

    def announce(port: int) -> None:
        name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        click.echo(f"The questionnaire is at http://{name}:{port}/\nAdd ?participant=ID to give a link an id.")
        click.echo(f"Answers are saved in {built / RESPONSES_FILE}. Press Ctrl-C to stop.")

    built = typed_path("the study's folder", folder)
    serve_study(built, host, port, announce)


@study.command()
@click.argument("ratings")
@click.option("-o", "--out", default="analysis", metavar="DIR", show_default=True, help="Where results go.")
@click.option("--key", metavar="DIR", help="The built study, when RATINGS has a column for each numbered question.")
@click.option("--exclude", multiple=True, metavar="ID", help="Leave a participant out. May be repeated.")
def analyse(ratings: str, out: str, key: str | None, exclude: tuple[str, ...]) -> None:
    """Test refined against baseline, and write a report.

    RATINGS is a study's responses.db, or a CSV file with the columns participant, case, category, method, similarity
    and smoothness.
    """
    from vidanimator.cli.display import print_paths
    from vidanimator.project.load import typed_path
    from vidanimator.study.analysis import analyse_study
    from vidanimator.study.questionnaire import MEASURES

    built = typed_path("--key", key) if key else None
    summary, files = analyse_study(typed_path("the ratings", ratings), typed_path("-o", out), built, exclude)
    for measure in MEASURES:
        if (found := summary[measure])["n"]:
            test = "" if found["p"] is None else f", t({found['df']}) = {found['t']:.2f}, p = {found['p']:.3g}"
            means = f"baseline {found['baseline_mean']:.2f}, refined {found['refined_mean']:.2f}"
            click.echo(f"{measure}: {means}, n = {found['n']}{test}")
    counts = [f"{name.replace('_', ' ')}: {count}" for name, count in summary["exclusions"].items() if count]
    click.echo(f"Excluded {', '.join(counts)}" if counts else "Nothing was excluded.")
    print_paths(files)
