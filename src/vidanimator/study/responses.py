"""The SQLite database of answers. Each is on disk before it is acknowledged, and the one file is all there is."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from vidanimator.errors import InputError
from vidanimator.study.questionnaire import Questionnaire, parse_questionnaire

PATIENCE = 30  # seconds that a write waits for a reader
_SCHEMA = """
CREATE TABLE IF NOT EXISTS study (id INTEGER PRIMARY KEY, questionnaire TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS participants (
    participant TEXT COLLATE NOCASE PRIMARY KEY, started_at TEXT NOT NULL, finished_at TEXT);
CREATE TABLE IF NOT EXISTS plays (
    participant TEXT COLLATE NOCASE, clip TEXT, played INTEGER NOT NULL, reported_at TEXT NOT NULL,
    PRIMARY KEY (participant, clip));
CREATE TABLE IF NOT EXISTS answers (
    participant TEXT COLLATE NOCASE, question TEXT, value NOT NULL, seconds REAL NOT NULL, answered_at TEXT NOT NULL,
    PRIMARY KEY (participant, question));
"""
_ANSWER = """
INSERT INTO answers VALUES (?, ?, ?, ?, ?) ON CONFLICT (participant, question) DO UPDATE
    SET value = excluded.value, seconds = excluded.seconds, answered_at = excluded.answered_at
    WHERE excluded.answered_at >= answered_at
"""


@dataclass(frozen=True)
class Sitting:
    """All that one participant has done."""

    participant: str
    started_at: str  # ISO 8601, UTC
    finished_at: str | None
    plays: dict[str, bool]  # by clip: whether it played to its end
    answers: dict[str, int | str]  # by question
    seconds: dict[str, float]  # from seeing a question's page to the last change of its answer

    @property
    def minutes(self) -> float | None:
        if not self.finished_at:
            return None
        return (datetime.fromisoformat(self.finished_at) - datetime.fromisoformat(self.started_at)).total_seconds() / 60


class Responses:
    """For any number of threads."""

    def __init__(self, path: Path, study: Questionnaire) -> None:
        check_unchanged(path, study)
        self._lock = threading.RLock()
        with _refusing(path):
            self._database = sqlite3.connect(path, timeout=PATIENCE, check_same_thread=False)
            self._database.executescript(_SCHEMA)
            self._write("INSERT OR REPLACE INTO study VALUES (1, ?)", study.model_dump_json())

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def holding(self, participant: str) -> Iterator[Sitting | None]:
        """What the participant has done so far. No other thread changes it meanwhile."""
        with self._lock:
            yield _sitting(self._database, participant)

    def start(self, participant: str) -> None:
        self._write("INSERT OR IGNORE INTO participants VALUES (?, ?, NULL)", participant, _now())

    def note_play(self, participant: str, clip: str, played: bool) -> None:
        self._write("INSERT OR REPLACE INTO plays VALUES (?, ?, ?, ?)", participant, clip, played, _now())

    def answer(self, participant: str, question: str, value: int | str, seconds: float, given: float) -> None:
        """`given` is a Unix time. An answer that was held up on its way does not replace one given after it."""
        self._write(_ANSWER, participant, question, value, seconds, _iso(min(given, time.time())))

    def finish(self, participant: str) -> None:
        self._write("UPDATE participants SET finished_at = ? WHERE participant = ?", _now(), participant)

    def _write(self, statement: str, *values: object) -> None:
        with self._lock, self._database:
            self._database.execute(statement, values)


def read_responses(path: Path) -> tuple[Questionnaire, list[Sitting]]:
    """Safe while the questionnaire is being served."""
    # Not `as_uri`, which gives a Windows share a host name that SQLite refuses.
    address = f"file:{quote(os.fsencode(path), safe='')}"
    # Opened for writing where that is allowed, so that SQLite can undo a write that a kill cut short.
    with _refusing(path), closing(sqlite3.connect(f"{address}?mode=rw", timeout=PATIENCE, uri=True)) as database:
        database.execute("BEGIN")
        study = parse_questionnaire((database.execute("SELECT questionnaire FROM study").fetchone() or [""])[0], path)
        names = database.execute("SELECT participant FROM participants ORDER BY started_at").fetchall()
        return study, [sitting for (name,) in names if (sitting := _sitting(database, name))]


def check_unchanged(path: Path, study: Questionnaire) -> None:
    """That the answers so far, if any, were given to these same clips and questions."""
    if path.is_file() and path.stat().st_size:
        earlier, sittings = read_responses(path)
        if sittings and (change := study.change_from(earlier)):
            raise InputError(f"{path} holds answers to {change}; undo that change, or build elsewhere with -o.")


def _sitting(database: sqlite3.Connection, participant: str) -> Sitting | None:
    def rows(columns: str, table: str) -> list[tuple]:
        return database.execute(f"SELECT {columns} FROM {table} WHERE participant = ?", [participant]).fetchall()

    for name, started, finished in rows("participant, started_at, finished_at", "participants"):
        plays = {clip: bool(played) for clip, played in rows("clip, played", "plays")}
        answers, seconds = dict(rows("question, value", "answers")), dict(rows("question, seconds", "answers"))
        return Sitting(name, started, finished, plays, answers, seconds)
    return None


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise InputError(f"{path} cannot be used as a study's responses ({error}); check the file.") from error


def _now() -> str:
    return _iso(time.time())


def _iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds")
