"""The studio's jobs: which of them the project needs now, and which the user has asked for or cancelled."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from vidanimator.conf.schema.project import Project
from vidanimator.engine.store.digests import digest_json
from vidanimator.engine.store.lease import Lease
from vidanimator.server.messages import Source
from vidanimator.server.session import goals, work
from vidanimator.server.session.interim import Result
from vidanimator.server.session.jobs import Hold, Job, Work

UNASKED_CAPTURE = 30.0  # seconds: a longer clip is not captured until the user, who may want to trim it, says so
EXPORT = "export-"  # before a format's name, it names that format's job
MOVIE = f"{EXPORT}mp4"
REMEMBERED_MOVIES = 50


class JobBoard:
    """The caller keeps other threads out while it calls. What was cancelled and what was rendered outlast a restart."""

    def __init__(self, file: Path, store: Lease, changed: Callable[[], None]) -> None:
        self.jobs: dict[str, Job] = {}
        self._store, self._changed, self._topic = store, changed, ["jobs", str(file)]
        kept = store.recall(self._topic) or {}
        self._cancelled: dict[str, str] = kept.get("cancelled", {})  # by job, the file that it was to work on
        self._movies: list[str] = kept.get("movies", [])  # digests of the projects that were rendered

    @property
    def results(self) -> dict[str, Result]:
        return {name: entry for job in self.jobs.values() for name, entry in job.results.items()}

    def start(self, name: str, project: Project, whole: Project, source: Source | None) -> None:
        """Begin a job that waits to be asked for, or that has ended without its results."""
        old = self.jobs.get(name)
        if old and (old.status == "done" or (old.status == "running" and not old.hold)):
            return
        if self._cancelled.pop(name, None):
            self._remember()
        if name.startswith(EXPORT):
            goal = goals.export_goal(project, whole, name.removeprefix(EXPORT))
            self._launch(name, goal, partial(work.export, project=goal))
        elif name == "preview" and source and source.aspect:
            self._launch(name, source.key, partial(work.convert_video, project=project))
        elif old:
            self._launch(name, old.goal, old.work)

    def cancel(self, name: str, project: Project) -> None:
        """Work on an input stays cancelled until it is started, or the project gets another input."""
        if name in self.jobs and self.jobs[name].status != "done":
            self.jobs[name].stop("cancelled")
            if subject := _inputs(project).get(name):
                self._cancelled[name] = subject
                self._remember()

    def close(self) -> None:
        for job in self.jobs.values():
            job.close()

    def reconcile(self, project: Project, whole: Project, source: Source | None) -> None:
        """Stop the jobs that the project has left behind, and start those that it needs."""
        if not self._cancelled.items() <= _inputs(project).items():
            self._cancelled = dict(self._cancelled.items() & _inputs(project).items())
            self._remember()
        length = (project.video.end or (source.duration if source else 0)) - (project.video.start or 0)
        waits = length > UNASKED_CAPTURE or project.capture.option == "deepmotion"  # which costs money
        mesh, clip = goals.unedited_character(project), goals.unedited_capture(project)
        self._keep("character", mesh.character.path and mesh, partial(work.prepare_character, project=mesh))
        self._keep("capture", clip.video.path and clip, partial(work.capture, project=clip), waits)
        self._keep("preview", source and source.key)

        base, edited = [self.results.get(name) for name in ("captured", "predicted")], goals.unfilmed(project)
        old = self.jobs.get("edits")
        # Until an edit's results exist, the last ones stay on show, if they are of the same clip and character.
        last = old if old and isinstance(old.goal, tuple) and old.goal[0] == base else None
        edit = partial(work.edit, project=edited, has_motion=bool(base[0]), has_rig=bool(base[1]))
        self._keep("edits", (base, edited) if any(base) else None, edit, last=last)
        staged = goals.staging_goal(project, whole) if all(base) else None
        self._keep("staging", staged, partial(work.stage_cast, project=staged or project))
        plate = goals.plate_goal(project, whole) if base[0] else None
        self._keep("plate", plate, partial(work.paint_out, project=plate or project))
        self._reconcile_exports(project, whole)

    def _reconcile_exports(self, project: Project, whole: Project) -> None:
        for name, job in [*self.jobs.items()]:
            if not name.startswith(EXPORT):
                continue
            if name == MOVIE and job.status == "done" and (made := digest_json(repr(job.goal))) not in self._movies:
                self._movies = [*self._movies, made][-REMEMBERED_MOVIES:]
                self._remember()
            goal = goals.export_goal(project, whole, name.removeprefix(EXPORT))
            if job.status == "running" and not (job.hold or job.results or job.is_current(goal)):
                job.goal = goal  # so that it stays listed, as dropped, until the project changes again
                job.stop("dropped")
            elif job.status != "dropped" or job.goal != goal:
                self._keep(name, goal)
        if self._movies and MOVIE not in self.jobs:
            goal = goals.export_goal(project, whole, MOVIE.removeprefix(EXPORT))
            if digest_json(repr(goal)) in self._movies:
                self._launch(MOVIE, goal, partial(work.export, project=goal), "waiting")

    def _keep(
        self, name: str, goal: object, run: Work | None = None, waits: bool = False, last: Job | None = None
    ) -> None:
        if name in self.jobs and not self.jobs[name].is_current(goal):
            old = self.jobs.pop(name)
            old.stop("dropped") if old is last and goal else old.close()
        if name not in self.jobs and goal and run:
            hold: Hold | None = "cancelled" if name in self._cancelled else "waiting" if waits else None
            self._launch(name, goal, run, hold, last)

    def _launch(self, name: str, goal: object, run: Work, hold: Hold | None = None, last: Job | None = None) -> None:
        if name in self.jobs:
            self.jobs[name].close()
        self.jobs[name] = Job(goal, run, self._store.root, self._changed, hold)
        self.jobs[name].start(last)

    def _remember(self) -> None:
        with suppress(OSError):  # the jobs themselves go on
            self._store.note(self._topic, {"cancelled": self._cancelled, "movies": self._movies})


def _inputs(project: Project) -> dict[str, str]:
    paths = {"capture": project.video.path, "character": project.character.path}
    return {name: str(path) for name, path in paths.items() if path}
