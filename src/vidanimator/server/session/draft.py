"""The project that the page shows: the saved one, with any inputs that are on trial in place of its own."""

from collections.abc import Callable
from dataclasses import replace

from vidanimator.conf.schema.project import Project
from vidanimator.project.compose import compose_project
from vidanimator.project.settings import Settings
from vidanimator.server.session.document import Document
from vidanimator.server.session.inputs.trials import Slot, Trial
from vidanimator.server.session.takes import in_take


class Draft:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.trials: dict[Slot, Trial] = {}
        self._composed: tuple[object, Project] | None = None

    @property
    def whole(self) -> Project:
        return self._with(self.trials) if self.trials else self.document.whole

    @property
    def project(self) -> Project:
        """The take on show, alone."""
        return self.whole.take(self.document.take)

    def show(self, take: int) -> None:
        """A clip's video, or a member's character, that is on trial is that of the take that is left."""
        self.trials.pop("character" if self.document.whole.cast else "video", None)
        self.document.take = take

    @property
    def undo_label(self) -> str | None:
        labels = [*(label for label, _ in self.document.past[-1:]), *(trial.label for trial in self.trials.values())]
        return labels[-1] if labels else None

    def use(self, trial: Trial) -> None:
        """With no earlier file to lose, the new one is saved at once."""
        earlier = getattr(self.document.project, trial.slot).path
        self._with(self.trials | {trial.slot: trial})  # which refuses a file that the other settings do not suit
        self.trials.pop(trial.slot, None)
        if earlier != trial.path:
            self.trials[trial.slot] = trial
        if earlier is None:
            self.accept(trial.slot)

    def accept(self, slot: Slot) -> None:
        trial = self.trials.pop(slot)
        patches = trial.patches(self.document.project.patches)
        changed = {"patches": patches} if patches != self.document.project.patches else {}
        self.document.change(trial.label, trial.settings() | changed)

    def change(self, label: str, settings: Settings, check: Callable[[Project], None] = lambda project: None) -> None:
        """What belongs to an input on trial waits with it."""
        for slot, trial in self.trials.items():
            if own := {key: value for key, value in settings.items() if trial.owns(key)}:
                trials = self.trials | {slot: replace(trial, changes=trial.changes | own)}
                check(self._with(trials).take(self.document.take))
                self.trials, settings = trials, {key: settings[key] for key in settings.keys() - own.keys()}
        if settings:
            self.document.change(label, settings, check=check)

    def undo(self) -> None:
        self.trials.popitem() if self.trials else self.document.undo()

    def _with(self, trials: dict[Slot, Trial]) -> Project:
        """The last answer is kept, since Hydra is slow."""
        asked = self.document.whole, self.document.take, dict(trials)
        if not self._composed or self._composed[0] != asked:
            self._composed = asked, self._compose(trials)
        return self._composed[1]

    def _compose(self, trials: dict[Slot, Trial]) -> Project:
        settings, patches = Settings(), self.document.project.patches
        for trial in trials.values():
            settings, patches = settings | trial.settings(), trial.patches(patches)
        settings = in_take(self.document.whole, self.document.take, settings | {"patches": patches})
        return replace(compose_project(self.document.parsed, settings | {"patches": ()}), patches=settings["patches"])
