"""`cached_task`: a Prefect task whose result is kept in our store.

Prefect's own cache would miss a change to a file or to the library, so the store's keys decide what is computed.
"""

import functools
import inspect
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar

from vidanimator.engine.artifact import Artifact, PendingArtifact
from vidanimator.engine.code import code_of
from vidanimator.engine.importing import import_modules
from vidanimator.engine.keys import Digests, cache_key, changed_files, file_digest
from vidanimator.engine.run import CURRENT_RUN, Call, Run, Stopped
from vidanimator.engine.store.digests import digest_json
from vidanimator.engine.store.entries import Entry, write_body
from vidanimator.errors import InputError
from vidanimator.reporting import Points, Reporter

if TYPE_CHECKING:
    from prefect import Task

Parameters = ParamSpec("Parameters")
Value = TypeVar("Value")


class TaskContext(Reporter):
    """A task's first argument. The files that the task writes in `folder` are stored with its value."""

    def __init__(self, run: Run, stage: str, folder: Path) -> None:
        self.folder, self.store_root = folder, run.store.root
        self.warnings: list[str] = []
        self.side_files: Digests = {}
        self._run, self._stage = run, stage

    def progress(self, done: int, total: int) -> None:
        self._run.check()
        self._run.watcher.progress(self._stage, done, total)

    def glimpse(self, time: float, points: Points) -> None:
        self._run.watcher.glimpse(time, points)

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def read_file(self, path: Path) -> None:
        self._run.files.setdefault(path, self.side_files.setdefault(path, file_digest(path)))


class CachedTask(Generic[Parameters, Value]):
    """Its stage is the name of its module."""

    def __init__(self, function: Callable[Concatenate[TaskContext, Parameters], Value], by_value: bool = False) -> None:
        self.function: Callable[..., Value] = function
        self.by_value = by_value
        self.name, self.stage = function.__name__, function.__module__.rpartition(".")[2]
        self._signature = inspect.Signature(list(inspect.signature(function).parameters.values())[1:])

    def submit(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Artifact[Value]:
        """Hand the task to Prefect, which runs it once its inputs are ready. Outside a flow, call it at once."""
        from prefect.context import FlowRunContext

        CURRENT_RUN.get().calls.append(call := Call(self.stage, self.name))
        given = self._signature.bind(*args, **kwargs).arguments
        if not FlowRunContext.get():
            return self._complete(given, call)
        return PendingArtifact(self._prefect_task(call).submit(**{name: _future(item) for name, item in given.items()}))

    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Artifact[Value]:
        """Have the result in the store, without Prefect."""
        return self._complete(self._signature.bind(*args, **kwargs).arguments, Call(self.stage, self.name))

    def import_libraries(self) -> None:
        import_modules(code_of(self.function.__module__, self.name).imports)

    def _prefect_task(self, call: Call) -> "Task[..., Any]":
        from prefect import task
        from prefect.cache_policies import NO_CACHE
        from prefect.states import Completed

        from vidanimator.engine.servers.connection import users_api

        @functools.wraps(self.function)
        def complete(*args: object, **kwargs: object) -> object:
            artifact = self._complete(self._signature.bind(*args, **kwargs).arguments, call)
            is_new = artifact.entry in CURRENT_RUN.get().seconds
            return Completed(name="Completed" if is_new else "Cached", data=artifact)

        vars(complete)["__signature__"] = self._signature
        tags = [self.stage] if users_api() else []  # each costs a request, to ask for the limits that it may have
        return task(task_run_name=self.name, tags=tags, cache_policy=NO_CACHE, persist_result=False)(complete)

    def _complete(self, arguments: dict[str, Any], call: Call) -> Artifact[Value]:
        run, code, files = CURRENT_RUN.get(), code_of(self.function.__module__, self.name), Digests()
        try:
            key = cache_key([self.name, arguments, code.modules, code.libraries, code.assets], files)
            run.files |= files | run.files
            run.libraries |= code.libraries
            # Where the files lie is not in the key, but it decides which side files go with them.
            place = digest_json([key, sorted(map(str, files))])
            with run.store.exclusive(key, waiting=run.check):
                if place not in run.entries:
                    given = (each for item in arguments.values() for each in (item if type(item) is list else [item]))
                    inputs = [item.entry for item in given if isinstance(item, Artifact)]
                    found = self._find(run, key, place, inputs)
                    run.entries[place] = found or self._compute(run, key, place, inputs, arguments, files)
        except Exception as error:
            run.stop(error)
            raise
        call.entry = run.entries[place]
        run.watcher.found(self.name, call.entry)
        return Artifact(call.entry, self.by_value)

    def _find(self, run: Run, key: str, place: str, inputs: list[Entry]) -> Entry | None:
        if (entry := run.store.find(self.stage, key, inputs)) or not (note := run.store.recall(place)):
            return entry
        side_files = {Path(path): digest for path, digest in note["side_files"].items()}
        if changed_files(side_files):
            return None
        run.files |= side_files | run.files
        return run.store.find(self.stage, note["key"], inputs)

    def _compute(
        self, run: Run, key: str, place: str, inputs: list[Entry], arguments: dict[str, Any], files: Digests
    ) -> Entry:
        if run.only_stored:
            raise Stopped
        run.watcher.started(self.stage)
        try:
            start = time.perf_counter()
            self.import_libraries()
            run.check()
            with run.store.draft() as draft:
                context = TaskContext(run, self.stage, draft)
                body = write_body(draft, self.function(context, **arguments), context.warnings, inputs)
                for path in filter(Path.is_file, changed_files(files | context.side_files)):
                    raise InputError(f"{path} changed while it was being read; run again once it is saved.")
                if context.side_files:  # which are known only now, so the result is keyed by its own contents
                    key, side_files = digest_json([key, body]), {str(k): v for k, v in context.side_files.items()}
                    run.store.note(place, {"key": key, "side_files": side_files})
                    if entry := run.store.find(self.stage, key, inputs):
                        return entry
                entry = run.store.add(self.stage, key, draft, body, inputs)
            run.seconds[entry] = time.perf_counter() - start
            return entry
        finally:
            run.watcher.finished(self.stage)


def _future(item: Any) -> Any:
    """An argument as Prefect takes it. A list may hold artifacts."""
    return [*map(_future, item)] if type(item) is list else item.future if isinstance(item, PendingArtifact) else item


def cached_task(function: Callable[Concatenate[TaskContext, Parameters], Value]) -> CachedTask[Parameters, Value]:
    return CachedTask(function)


def deciding_task(function: Callable[Concatenate[TaskContext, Parameters], Value]) -> CachedTask[Parameters, Value]:
    """For a task that returns a few words. Later tasks are keyed by the words, as if the project had spelt them."""
    return CachedTask(function, by_value=True)
