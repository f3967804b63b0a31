"""Motion from DeepMotion's Animate 3D, the paid service that the paper uses, through its own SDK.

A job is paid for when it starts. Its number is written down at once, and its BVH kept for good, in a folder named
for the video's bytes and the trim alone. So no time-out, interruption or upgrade leads to a second charge.
"""

import hashlib
import os
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from vidanimator.capture.resample import resample_motion
from vidanimator.errors import InputError
from vidanimator.formats.bvh.clips import read_bvh
from vidanimator.formats.video.reader import clip_span, probe_video
from vidanimator.model.motion import Motion
from vidanimator.reporting import SILENT, Reporter

VARIABLES = ("DEEPMOTION_URL", "DEEPMOTION_CLIENT_ID", "DEEPMOTION_CLIENT_SECRET")
POLL_STEP = 3.0  # seconds
LONGEST_WAIT = 3600.0  # seconds for a job
LONGEST_SILENCE = 120.0  # seconds for one answer
RESULT, JOB = "motion.bvh", "job.txt"


def capture_with_deepmotion(
    video: Path,
    start: float | None,
    end: float | None,
    fps: float,
    kept: Path,
    joints: dict[str, str] | None = None,
    reporter: Reporter = SILENT,
) -> Motion:
    """`kept` is the folder of paid results. One that covers the trim is used, with no call to the service."""
    info = probe_video(video)
    start, end = clip_span(video, info, start, end)
    with video.open("rb") as file:
        folder = kept / hashlib.file_digest(file, "sha256").hexdigest()[:32]
    folder.mkdir(parents=True, exist_ok=True)
    # In milliseconds. "end" and not a figure, since another decoder may find another length.
    wanted = round(1000 * start), "end" if end >= info.duration else round(1000 * end)
    with _locked(folder, reporter):
        paid = [file.parent for name in (RESULT, JOB) for file in sorted(folder.glob(f"*-*/{name}"))]
        job = next((each for each in paid if _covers(each.name, *wanted)), folder / "{}-{}".format(*wanted))
        if not (job / RESULT).exists():
            _buy(video, None if wanted == (0, "end") else (start, end), job, reporter)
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


def _buy(video: Path, trim: tuple[float, float] | None, job: Path, reporter: Reporter) -> None:
    try:
        import requests
        from dm import animate3d
    except ImportError as error:
        raise InputError('capture=deepmotion needs its SDK; run pip install "vidanimator[deepmotion]".') from error
    if missing := [name for name in VARIABLES if not os.environ.get(name)]:
        raise InputError(f"capture=deepmotion needs your account; set {', '.join(missing)} in the environment.")
    client = animate3d.Animate3DClient(*(os.environ[name] for name in VARIABLES), timeout=LONGEST_SILENCE)
    try:
        if not (job / JOB).exists():
            if client.get_credit_balance() <= 0:
                raise InputError("The DeepMotion account has no credit left; buy more, or use capture=default.")
            if not (models := client.list_character_models()):
                raise InputError("The DeepMotion account offers no character to animate; add one there.")
            stock = next((model for model in models if model.is_stock()), models[0])
            job.mkdir(exist_ok=True)
            settings = animate3d.ProcessParams(formats=["bvh"], model_id=stock.id, trim=trim)
            number = client.start_new_job(str(video), settings, f"video{video.suffix.lower()}", blocking=False)
            _write(job / JOB, number.encode())
        number = (job / JOB).read_text()
        _wait(client, number, video, job, reporter)
        # The SDK's own download sends the account's secret to the storage host, which does not need it.
        groups = [group for group in client.download_job(number).urls if not group.name.startswith("inter")]
        links = [link for group in groups if (link := group.get_file_url("bvh"))]
        if not links:
            raise InputError(f"DeepMotion's job {number} has no BVH file; delete {job} to pay for a new job.")
        response = requests.get(links[0], timeout=LONGEST_SILENCE)
        response.raise_for_status()
        _write(job / RESULT, response.content)
    except (animate3d.Animate3DError, requests.RequestException, KeyError) as error:
        raise _explained(error, job) from None


def _wait(client: Any, number: str, video: Path, job: Path, reporter: Reporter) -> None:
    deadline = time.monotonic() + LONGEST_WAIT
    while not (status := client.get_job_status(number)).is_successful():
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


def _explained(error: Exception, job: Path) -> InputError:
    """The libraries' own messages hold signed addresses, so only the service's words and the status are passed on."""
    cause = error.__cause__ or error
    status = getattr(error, "status_code", None) or getattr(getattr(cause, "response", None), "status_code", None)
    if status in (401, 403) and type(error).__name__ == "AuthenticationError":
        return InputError(f"DeepMotion refused the account; check {VARIABLES[1]} and {VARIABLES[2]}.")
    words = str(error)[:200] if getattr(error, "status_code", None) else f"HTTP {status}" if status else "no answer"
    remedy = "run again, which takes up the paid job" if (job / JOB).exists() else "check the account and run again"
    return InputError(f"The call to DeepMotion at {VARIABLES[0]} failed ({words}); {remedy}.")


def _write(path: Path, content: bytes) -> None:
    draft = path.with_suffix(".part")
    draft.write_bytes(content)
    draft.replace(path)
