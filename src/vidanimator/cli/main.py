"""The program's entry, and the one place that turns errors into exit codes."""

import contextlib
import errno
import gc
import io
import os
import sys
from typing import NoReturn

import click

from vidanimator.cli.commands import commands
from vidanimator.errors import InputError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a file's name may not fit the terminal's encoding
    try:
        commands(prog_name="vidanimator", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except InputError as error:
        _leave(BAD_INPUT, f"Error: {error}")
    except OSError as error:
        remedy = "free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "correct that"
        place = f" ({error.filename})" if error.filename else ""
        _leave(FAILED, f"Error: {error.strerror or error}{place}; {remedy} and run again.")
    except (KeyboardInterrupt, click.Abort):
        _leave(INTERRUPTED, "Interrupted. The stages that finished are cached.")
    gc.freeze()  # collecting Prefect's and torch's objects at exit takes a second


def _leave(code: int, message: str) -> NoReturn:
    """Exit at once: Python would wait for a stage that is still computing, and the store is safe without that."""
    with contextlib.suppress(OSError):
        click.echo(message, err=True)
        sys.stdout.flush()
    os._exit(code)
