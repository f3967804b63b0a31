"""One open project: its document, the jobs that keep its results current, and a way to wait for news of either."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from vidanimator.conf.schema import Project
from vidanimator.engine.store.digests import digest_json
from vidanimator.engine.store.entries import Entry
from vidanimator.engine.store.lease import Lease
from vidanimator.errors import InputError
from vidanimator.flows.partial import file_stamp
from vidanimator.project.settings import Settings
from vidanimator.server.messages import Source
from vidanimator.server.session import work
from vidanimator.server.session.document import Document
from vidanimator.server.session.jobs import Job
from vidanimator.server.session.source import describe_source

UNASKED_CAPTURE = 30.0  # seconds: a longer clip is not captured until the user, who may want to trim it, says so
EXPORT = "export-"  # before a format's name, it names that format's job
_FILMING = ("scene.", "camera.", "render.", "outputs")


class Studio:
    def __init__(self, document: Document, store: Lease) -> None:
        self.document, self.store = document, store
        self.jobs: dict[str, Job] = {}
        self.offered: dict[tuple[str, str], Entry] = {}  # every result that a page was told of, by name and key
        self.problem: str | None = None  # with the project file
        self.epoch, self.revision = uuid.uuid4().hex, 0
        self.news = threading.Condition()  # also the lock on all of the above
        self._composed: tuple[Settings, Project] | None = None
        self._closed = False
        self._announce()

    @property
    def project(self) -> Project:
        settings = self.document.settings
        rest = {key: value for key, value in settings.items() if key != "patches"}
        if self._composed is None or self._composed[0] != rest:
            self._composed = rest, work.whole_project(rest)
        return replace(self._composed[1], patches=settings.get("patches", ()))

    @property
    def source(self) -> Source | None:
        with suppress(InputError):  # the capture job reports it
            return describe_source(self.project) if "video.path" in self.document.settings else None
        return None

    @property
    def results(self) -> dict[str, Entry]:
        return {name: entry for job in self.jobs.values() for name, entry in job.results.items()}

    @contextmanager
    def editing(self) -> Iterator[Document]:
        with self.news, self.store.exclusive(digest_json(str(self.document.folder))):
            try:
                self.document.refresh()
                yield self.document
            finally:
                self._announce()

    def refresh(self) -> None:
        """Notice what other programs did to the project file, the video and the mesh."""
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
        with self.news:
            self.news.wait_for(lambda: self._closed or (epoch, revision) != (self.epoch, self.revision), seconds)

    def start(self, name: str) -> None:
        """Begin a job that waits to be asked for, or that was stopped, or that failed."""
        with self.news:
            old, settings = self.jobs.get(name), self.document.settings
            if old and old.status in ("running", "done"):
                return
            if name.startswith(EXPORT):
                self._launch(
                    name, self._export_goal(), partial(work.export, settings=settings, output=name[len(EXPORT) :])
                )
            elif name == "preview" and (source := self.source) and source.aspect:
                self._launch(name, source.key, partial(work.preview, path=settings["video.path"]))
            elif name == "capture" and old:
                self._launch(name, old.goal, partial(old.work, only_stored=False))
            elif old:
                self._launch(name, old.goal, old.work)
            self._announce()

    def stop(self, name: str) -> None:
        with self.news:
            if name in self.jobs:
                self.jobs[name].stop()
            self._announce()

    def close(self) -> None:
        with self.news:
            self._closed = True
            for job in self.jobs.values():
                job.stop()
            self.news.notify_all()

    def _announce(self) -> None:
        with self.news:
            self._reconcile()
            self.offered |= {(name, entry.key): entry for name, entry in self.results.items()}
            self.revision += 1
            self.news.notify_all()

    def _reconcile(self) -> None:
        """Stop the jobs that the project has left behind, and start those that it needs."""
        if self._closed:
            return
        settings, project, source = self.document.settings, self.project, self.source
        mesh, clip = self._only("character.", "device"), self._only("video.", "capture.", "motion.fps", "artifacts")
        length = (project.video.end or (source.duration if source else 0)) - (project.video.start or 0)
        only_stored = length > UNASKED_CAPTURE or project.capture.option == "deepmotion"  # which costs money
        for name, key, needed, run in (
            ("character", "character.path", mesh, partial(work.prepare_character, settings=mesh)),
            ("capture", "video.path", clip, partial(work.capture, settings=clip, only_stored=only_stored)),
        ):
            self._keep(name, (needed, file_stamp(settings[key])) if key in settings else None, run)
        self._keep("preview", source and source.key)

        base = [self.results.get(name) for name in ("captured", "predicted")]
        edited = {key: value for key, value in settings.items() if not key.startswith(_FILMING)}
        old = self.jobs.get("edits")
        # Until an edit's results exist, the last ones stay on show, if they are of the same clip and character.
        kept = old.results if old and isinstance(old.goal, tuple) and old.goal[0] == base else {}
        run = partial(work.edit, project=project, has_motion=bool(base[0]), has_rig=bool(base[1]))
        self._keep("edits", (base, edited) if any(base) else None, run, kept)
        for name in [name for name in self.jobs if name.startswith(EXPORT)]:
            self._keep(name, self._export_goal())

    def _only(self, *prefixes: str) -> Settings:
        return {key: value for key, value in self.document.settings.items() if key.startswith(prefixes)}

    def _export_goal(self) -> object:
        inputs = [job.goal for name, job in self.jobs.items() if name in ("character", "capture")]
        return self.document.settings, inputs

    def _keep(
        self, name: str, goal: object, run: Callable[[Job], None] | None = None, kept: dict[str, Entry] | None = None
    ) -> None:
        if name in self.jobs and self.jobs[name].goal != goal:
            self.jobs.pop(name).stop()
        if name not in self.jobs and goal and run:
            self._launch(name, goal, run, kept)

    def _launch(
        self, name: str, goal: object, run: Callable[[Job], None], kept: dict[str, Entry] | None = None
    ) -> None:
        job = self.jobs[name] = Job(goal, run, self.store, self._announce)
        job.results = kept or {}
        job.start()
