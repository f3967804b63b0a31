"""One open project: its document, the jobs that keep its results current, and a way to wait for news of either."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from vidanimator.conf.schema.project import Project
from vidanimator.engine.store.digests import digest_json
from vidanimator.engine.store.entries import Entry
from vidanimator.engine.store.lease import Lease
from vidanimator.errors import InputError
from vidanimator.server.messages import Notice, Source
from vidanimator.server.session import work
from vidanimator.server.session.document import Document
from vidanimator.server.session.draft import Draft
from vidanimator.server.session.jobs import Job
from vidanimator.server.session.source import describe_source
from vidanimator.server.session.trials import JOBS, Slot

UNASKED_CAPTURE = 30.0  # seconds: a longer clip is not captured until the user, who may want to trim it, says so
LOOK_EVERY = 0.5  # seconds between two looks at the project's files, while a page waits for news
EXPORT = "export-"  # before a format's name, it names that format's job
Work = Callable[[Job], None]


class Studio:
    def __init__(self, document: Document, store: Lease) -> None:
        self.document, self.draft, self.store = document, Draft(document), store
        self.jobs: dict[str, Job] = {}
        self.offered: dict[tuple[str, str], Entry] = {}  # every result that a page was told of, by name and key
        self.problem: str | None = None  # with the project file
        self.notice: Notice | None = None  # of the last input that failed its trial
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
    def results(self) -> dict[str, Entry]:
        return {name: entry for job in self.jobs.values() for name, entry in job.results.items()}

    @contextmanager
    def editing(self) -> Iterator[Draft]:
        with self.news:
            try:
                with self._saving():
                    yield self.draft
                    self.notice = None
            finally:
                self._announce()

    def refresh(self) -> None:
        """Notice what other programs did to the project file, and to any file that a result was made from."""
        with self.news:
            before = self.problem, dict(self.jobs)
            try:
                changed, self.problem = self.document.refresh(), None
            except InputError as error:
                changed, self.problem = False, str(error)
            self._reconcile()
            if changed or before != (self.problem, self.jobs):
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
        """Begin a job that waits to be asked for, or that was stopped, or that failed."""
        with self.news:
            self.refresh()
            if (old := self.jobs.get(name)) and old.status in ("running", "done"):
                return
            if name.startswith(EXPORT):
                self._launch(name, goal := self._export_goal(name), partial(work.export, project=goal))
            elif name == "preview" and (source := self.source) and source.aspect:
                self._launch(name, source.key, partial(work.convert_video, project=self.project))
            elif name == "capture" and old:
                self._launch(name, old.goal, partial(old.work, only_stored=False))  # type: ignore[call-arg]
            elif old:
                self._launch(name, old.goal, old.work)
            self._announce()

    def stop(self, name: str) -> None:
        with self.news:
            if name in self.jobs:
                self.jobs[name].stop()
            for slot in [slot for slot in self.draft.trials if JOBS[slot] == name]:
                self._reject(slot, "That was cancelled.")
            self._announce()

    def close(self) -> None:
        with self.news:
            self._closed = True
            for job in self.jobs.values():
                job.close()
            self.news.notify_all()

    @contextmanager
    def _saving(self) -> Iterator[None]:
        with self.store.exclusive(digest_json(str(self.document.folder))):
            self.document.refresh()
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
        ended = {slot: job for slot in self.draft.trials if (job := self.jobs[JOBS[slot]]).status in ("done", "failed")}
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
        self.notice = Notice(id=self.revision, text=f"{reason} The project keeps {kept}.")

    def _reconcile(self) -> None:
        """Stop the jobs that the project has left behind, and start those that it needs."""
        if self._closed:
            return
        project, source = self.project, self.source
        length = (project.video.end or (source.duration if source else 0)) - (project.video.start or 0)
        only_stored = length > UNASKED_CAPTURE or project.capture.option == "deepmotion"  # which costs money
        mesh, clip = work.unedited_character(project), work.unedited_capture(project)
        self._keep("character", mesh.character.path and mesh, partial(work.prepare_character, project=mesh))
        self._keep("capture", clip.video.path and clip, partial(work.capture, project=clip, only_stored=only_stored))
        self._keep("preview", source and source.key)

        base, edited = [self.results.get(name) for name in ("captured", "predicted")], work.unfilmed(project)
        old = self.jobs.get("edits")
        # Until an edit's results exist, the last ones stay on show, if they are of the same clip and character.
        kept = old.results if old and isinstance(old.goal, tuple) and old.goal[0] == base else {}
        edit = partial(work.edit, project=edited, has_motion=bool(base[0]), has_rig=bool(base[1]))
        self._keep("edits", (base, edited) if any(base) else None, edit, kept)
        for name in [name for name in self.jobs if name.startswith(EXPORT)]:
            self._keep(name, self._export_goal(name))

    def _export_goal(self, name: str) -> Project:
        return replace(self.project, outputs=(name.removeprefix(EXPORT),))

    def _keep(self, name: str, goal: object, run: Work | None = None, kept: dict[str, Entry] | None = None) -> None:
        if name in self.jobs and not self.jobs[name].is_current(goal):
            self.jobs.pop(name).close()
        if name not in self.jobs and goal and run:
            self._launch(name, goal, run, kept)

    def _launch(self, name: str, goal: object, run: Work, kept: dict[str, Entry] | None = None) -> None:
        if name in self.jobs:
            self.jobs[name].close()
        job = self.jobs[name] = Job(goal, run, self.store.root, self._announce)
        job.results = kept or {}
        job.start()
