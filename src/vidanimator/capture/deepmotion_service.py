"""The calls to DeepMotion's Animate 3D, through its own SDK. Those that cost nothing outlast passing errors."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import requests
from dm import animate3d
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from vidanimator.errors import InputError
from vidanimator.reporting import Reporter

VARIABLES = ("DEEPMOTION_URL", "DEEPMOTION_CLIENT_ID", "DEEPMOTION_CLIENT_SECRET")
PAUSE = 3.0  # seconds before a call is repeated
LONGEST_SILENCE = 120.0  # seconds for one answer
TRIES = 5  # of one call, with pauses that double from PAUSE
LISTING_POLLS = 10  # in which a job that has just started is taken to appear in the account's list
# The characters whose BVH is a whole human's, best first. A Roblox rig is not.
PLATFORMS = ("deepmotion", None, "custom")
FAILURES = (animate3d.Animate3DError, requests.RequestException, KeyError)

_Answer = TypeVar("_Answer")


class Service:
    def __init__(self, reporter: Reporter) -> None:
        if missing := [name for name in VARIABLES if not os.environ.get(name)]:
            raise InputError(f"capture=deepmotion needs your account; set {', '.join(missing)} in the environment.")
        self._reporter = reporter
        self._sign_in()

    def check_credit(self) -> None:
        if self._retried(lambda: self._client.get_credit_balance()) <= 0:
            raise InputError("The DeepMotion account has no credit left; buy more, or use capture=default.")

    def human_model(self) -> str:
        models = self._retried(lambda: self._client.list_character_models())
        if not (humans := [model.id for platform in PLATFORMS for model in models if model.platform == platform]):
            raise InputError("The DeepMotion account offers no human character to animate; add one there.")
        return humans[0]

    def start_job(self, video: Path, trim: tuple[float, float] | None, model: str, name: str) -> str:
        """Pays. After an error the job may be running all the same, so `find_job` is asked before any second try."""
        settings, tried = animate3d.ProcessParams(formats=["bvh"], model_id=model, trim=trim), False

        def start() -> str:
            nonlocal tried
            if tried and (number := self.find_job(name)):
                return number
            tried = True
            return self._client.start_new_job(str(video), settings, name + video.suffix.lower(), blocking=False)

        return self._retried(start)

    def find_job(self, name: str) -> str | None:
        """The number of the job whose video was uploaded under this name."""
        for _ in range(LISTING_POLLS):
            for job in self._retried(lambda: self._client.list_jobs()):
                if name in (job.file_name or ""):
                    return job.rid
            self._pause(PAUSE)
        return None

    def status(self, number: str) -> animate3d.JobStatus:
        try:
            return self._retried(lambda: self._client.get_job_status(number))
        except AttributeError:
            # The SDK cannot read a status whose details are null. The list of jobs has the status alone.
            listed = {job.rid: job.status for job in self._retried(lambda: self._client.list_jobs())}
            return animate3d.JobStatus(number, listed.get(number))

    def download_bvh(self, number: str) -> bytes | None:
        def download() -> bytes | None:
            # The SDK's own download sends the account's secret to the storage host, which does not need it.
            for group in self._client.download_job(number).urls:
                if not group.name.startswith("inter") and (link := group.get_file_url("bvh")):
                    response = requests.get(link, timeout=LONGEST_SILENCE)
                    response.raise_for_status()
                    return response.content
            return None

        return self._retried(download)

    def _retried(self, call: Callable[[], _Answer]) -> _Answer:
        return Retrying(
            retry=retry_if_exception(_may_pass),
            stop=stop_after_attempt(TRIES),
            wait=wait_exponential(PAUSE),
            sleep=self._pause,
            before_sleep=lambda state: self._sign_in(),  # the SDK never renews a session that has run out
            reraise=True,
        )(call)

    def _sign_in(self) -> None:
        self._client = animate3d.Animate3DClient(*(os.environ[name] for name in VARIABLES), timeout=LONGEST_SILENCE)

    def _pause(self, seconds: float) -> None:
        self._reporter.progress(0, 1)  # lets the run be stopped
        time.sleep(seconds)


def explained(error: Exception) -> InputError:
    """The libraries' own messages hold signed addresses, so only the service's words and the status are passed on."""
    if _refuses_account(error):
        return InputError(f"DeepMotion refused the account; check {VARIABLES[1]} and {VARIABLES[2]}.")
    status = _status_code(error)
    words = str(error)[:200] if getattr(error, "status_code", None) else f"HTTP {status}" if status else "no answer"
    return InputError(
        f"The call to DeepMotion at {VARIABLES[0]} failed ({words}); run again, which takes up any paid job."
    )


def _may_pass(error: BaseException) -> bool:
    if not isinstance(error, FAILURES) or _refuses_account(error):
        return False
    status = _status_code(error)
    return status is None or status in (401, 408, 429) or status >= 500


def _refuses_account(error: BaseException) -> bool:
    return isinstance(error, animate3d.AuthenticationError) and _status_code(error) in (401, 403)


def _status_code(error: BaseException) -> int | None:
    response = getattr(error.__cause__ or error, "response", None)
    return getattr(error, "status_code", None) or getattr(response, "status_code", None)
