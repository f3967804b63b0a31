"""Copy a video into a form that every browser plays."""

from __future__ import annotations

from pathlib import Path

from vidanimator.engine.task import TaskContext, cached_task

PREVIEW_FILE = "preview.mp4"


@cached_task
def preview(context: TaskContext, source: Path) -> None:
    from vidanimator.formats.video.preview import write_preview

    write_preview(source, context.folder / PREVIEW_FILE, context)
