"""One open project: its document, the jobs that keep its results current, and a way to wait for news of either."""

import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from vidanimator.capture.choice import Spot
from vidanimator.conf.schema.project import Project
from vidanimator.engine.store.digests import digest_json
from vidanimator.engine.store.lease import Lease
from vidanimator.errors import InputError
from vidanimator.server.messages import Notice, Source
from vidanimator.server.session.board import JobBoard
from vidanimator.server.session.document import Document
from vidanimator.server.session.draft import Draft
from vidanimator.server.session.inputs.source import describe_source
from vidanimator.server.session.inputs.trials import JOBS, Slot
from vidanimator.server.session.interim import Result
from vidanimator.server.session.listing import EditNames
from vidanimator.server.session.wording import for_the_page

LOOK_EVERY = 0.5  # seconds between two looks at the project's files, while a page waits for news


class Studio:
    def __init__(self, document: Document, store: Lease) -> None:
        self.document, self.draft, self.store = document, Draft(document), store
        self.board, self.names = JobBoard(document.file, store, self._announce), EditNames()
        self.offered: dict[tuple[str, str], Result] = {}  # every result that a page was told of, by name and key
        self.problem: str | None = None  # with the project file
        self.notice: Notice | None = None  # of what the last change could not do
        self.epoch, self.revision = uuid.uuid4().hex, 0
        self.news = threading.Condition()  # also the lock on all of the above
        self._closed = False
        document.keep_history_in(store)
        self._announce()

    @property
    def project(self) -> Project:
        return self.draft.project

    @property
    def source(self) -> Source | None:
        with suppress(InputError):  # the capture job reports it
            return describe_source(self.project)
        return None

    @property
    def results(self) -> dict[str, Result]:
        with self.news:
            return self.board.results

    @contextmanager
    def editing(self) -> Iterator[Draft]:
        with self.news:
            try:
                with self._saving():
                    self.notice = None
                    yield self.draft
            finally:
                self._announce()

    def refresh(self) -> None:
        """Notice what other programs did to the project file, and to any file that a result was made from."""
        with self.news:
            before = self.problem, dict(self.board.jobs)
            try:
                changed, self.problem = self.document.refresh(), None
            except InputError as error:
                changed, self.problem = False, str(error)
            self._reconcile()
            if changed or before != (self.problem, self.board.jobs):
                self._announce()

    def wait(self, epoch: str, revision: int, seconds: float) -> None:
        def has_news() -> bool:
            return self._closed or (epoch, revision) != (self.epoch, self.revision)

        deadline = time.monotonic() + seconds
        with self.news:
            self.refresh()
            while not self.news.wait_for(has_news, LOOK_EVERY) and time.monotonic() < deadline:
                self.refresh()

    def start(self, name: str) -> None:
        with self.news:
            self.refresh()
            self.board.start(name, self.project, self.draft.whole, self.source)
            self._announce()

    def cancel(self, name: str) -> None:
        with self.news:
            self.board.cancel(name, self.project)
            for slot in [slot for slot in self.draft.trials if JOBS[slot] == name]:
                self._reject(slot, "That was cancelled.")
            self._announce()

    def tell(self, text: str, failed: bool = False) -> None:
        self.notice = Notice(id=f"{self.epoch}-{self.revision}", text=text, failed=failed)

    def close(self) -> None:
        with self.news:
            self._closed = True
            self.board.close()
            self.news.notify_all()

    @contextmanager
    def _saving(self) -> Iterator[None]:
        with self.store.exclusive(digest_json(str(self.document.folder))):
            try:
                self.document.refresh()
            except InputError as error:  # `problem` has its words, which are about the file's keys
                raise InputError(f"Nothing can be saved until {self.document.file.name} is mended.") from error
            yield

    def _announce(self) -> None:
        with self.news:
            if not self._closed:
                self._reconcile()
                if self._judge_trials():
                    self._reconcile()
            self.offered |= {(name, entry.key): entry for name, entry in self.results.items()}
            self.revision += 1
            self.news.notify_all()

    def _judge_trials(self) -> bool:
        jobs = {slot: self.board.jobs[JOBS[slot]] for slot in self.draft.trials}
        ended = {slot: job for slot, job in jobs.items() if job.status in ("done", "failed")}
        if "people" in self.results and isinstance(self.project.video.person, Spot) and "captured" not in self.results:
            ended.pop("video", None)  # the video works, and someone else can be chosen
        for slot, job in ended.items():
            try:
                if job.error:
                    raise InputError(job.error)
                with self._saving():
                    self.draft.accept(slot)
            except (InputError, OSError) as error:
                self._reject(slot, str(error))
        return bool(ended)

    def _reject(self, slot: Slot, reason: str) -> None:
        self.draft.trials.pop(slot, None)
        kept = getattr(self.document.project, slot).file.name
        self.tell(f"{for_the_page(reason, self.document.folder)} The project keeps {kept}.", failed=True)

    def _reconcile(self) -> None:
        if not self._closed:
            self.board.reconcile(self.project, self.draft.whole, self.source)
