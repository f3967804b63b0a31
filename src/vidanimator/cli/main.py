"""The program's entry, and the one place that turns errors into exit codes."""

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
YOUNG_OBJECTS = 50_000  # between collections; at the default of 700, imports spend a tenth of their time in them
SWITCH_INTERVAL = 0.0005  # seconds for which an import may keep Python's lock from a thread that feeds a model
# Stages run side by side, and idle threads of these libraries would spin on the cores that the others need.
QUIET_THREADS = {"OPENBLAS_NUM_THREADS": "1", "OMP_WAIT_POLICY": "PASSIVE"}


def main() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    sys.setswitchinterval(SWITCH_INTERVAL)
    for name, value in QUIET_THREADS.items():
        os.environ.setdefault(name, value)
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
    finally:
        gc.freeze()  # collecting Prefect's and torch's objects at exit takes a second


def _leave(code: int, message: str) -> NoReturn:
    from vidanimator.engine.launch import still_computing

    click.echo(message, err=True)
    if still_computing():
        os._exit(code)  # the store is safe against that
    sys.exit(code)
