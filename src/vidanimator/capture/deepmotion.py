"""Motion from DeepMotion's Animate 3D, the service that the paper uses, paid for once.

A job is paid for when it starts. Its folder, named for the video's bytes and the trim alone, gets the upload's name
before that, the job's number after it, and at last the BVH, which is kept for good. So no lost reply, time-out,
interruption or upgrade leads to a second charge.
"""

import hashlib
import secrets
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from vidanimator.capture.resample import resample_motion
from vidanimator.errors import InputError
from vidanimator.formats.bvh.clips import read_bvh
from vidanimator.formats.video.reader import clip_span, probe_video
from vidanimator.model.clip import Clip
from vidanimator.reporting import SILENT, Reporter

if TYPE_CHECKING:
    from vidanimator.capture.deepmotion_service import Service

POLL_STEP = 3.0  # seconds between questions about a running job
LONGEST_WAIT = 3600.0  # seconds for a job
RESULT, JOB, UPLOAD = "motion.bvh", "job.txt", "upload.txt"


def capture_with_deepmotion(
    video: Path,
    start: float | None,
    end: float | None,
    fps: float,
    kept: Path,
    joints: dict[str, str] | None = None,
    reporter: Reporter = SILENT,
) -> Clip:
    """`kept` is the folder of paid results. One that covers the trim is used, with no call to the service."""
    info = probe_video(video)
    start, end = clip_span(video, info, start, end)
    with video.open("rb") as file:
        folder = kept / hashlib.file_digest(file, "sha256").hexdigest()[:32]
    folder.mkdir(parents=True, exist_ok=True)
    # In milliseconds. "end" and not a figure, since another decoder may find another length.
    wanted = round(1000 * start), "end" if end >= info.duration else round(1000 * end)
    with _locked(folder, reporter):
        while not ((job := _job_for(folder, *wanted)) / RESULT).exists():
            _advance(video, None if wanted == (0, "end") else (start, end), job, reporter)
    motion = replace(read_bvh(job / RESULT, joints), start=int(job.name.split("-")[0]) / 1000)
    return resample_motion(motion, start, end, fps)


def _covers(name: str, start: int, end: int | str) -> bool:
    first, last = name.split("-", 1)
    return int(first) <= start and (last == "end" or (isinstance(end, int) and end <= int(last)))


def _locked(folder: Path, reporter: Reporter) -> Any:
    lock = FileLock(folder / "job.lock")
    while True:
        try:
            return lock.acquire(timeout=1)
        except Timeout:
            reporter.progress(0, 1)  # lets the run be stopped


def _job_for(folder: Path, start: int, end: int | str) -> Path:
    """The job that has got furthest of those that cover the trim, or else the place for a new one."""
    begun = [file.parent for name in (RESULT, JOB, UPLOAD) for file in sorted(folder.glob(f"*-*/{name}"))]
    return next((job for job in begun if _covers(job.name, start, end)), folder / f"{start}-{end}")


def _advance(video: Path, trim: tuple[float, float] | None, job: Path, reporter: Reporter) -> None:
    """Takes the job one step on from what its folder holds."""
    try:
        from vidanimator.capture.deepmotion_service import FAILURES, Service, explained
    except ImportError as error:
        raise InputError('capture=deepmotion needs its SDK; run pip install "vidanimator[deepmotion]".') from error
    service = Service(reporter)
    try:
        if (job / JOB).exists():
            _collect(service, video, job, reporter)
            return
        if (job / UPLOAD).exists():
            number = service.find_job((job / UPLOAD).read_text())
        else:
            service.check_credit()
            model, name = service.human_model(), f"vidanimator-{secrets.token_hex(8)}"
            job.mkdir(exist_ok=True)
            _write(job / UPLOAD, name.encode())
            number = service.start_job(video, trim, model, name)
        if number:
            _write(job / JOB, number.encode())
        (job / UPLOAD).unlink()
    except FAILURES as error:
        raise explained(error) from None


def _collect(service: "Service", video: Path, job: Path, reporter: Reporter) -> None:
    number, deadline = (job / JOB).read_text(), time.monotonic() + LONGEST_WAIT
    while not (status := service.status(number)).is_successful():
        details = status.details
        if status.is_failed():
            (job / JOB).unlink()
            reason = (details and details.exc_message) or "no reason given"
            remedy = "buy more credit" if "credit" in reason.lower() else "run again to start a new job"
            raise InputError(f"DeepMotion could not capture {video} ({reason}); {remedy}, or use capture=default.")
        if time.monotonic() > deadline:
            raise InputError(
                f"DeepMotion has not finished job {number} after {LONGEST_WAIT / 60:.0f} minutes; run again to go on "
                f"waiting at no cost, or delete {job} to pay for a new job."
            )
        reporter.progress(*((details.step or 0, details.total) if details and details.total else (0, 1)))
        time.sleep(POLL_STEP)
    if (content := service.download_bvh(number)) is None:
        raise InputError(f"DeepMotion's job {number} has no BVH file; delete {job} to pay for a new job.")
    _write(job / RESULT, content)


def _write(path: Path, content: bytes) -> None:
    draft = path.with_suffix(".part")
    draft.write_bytes(content)
    draft.replace(path)
