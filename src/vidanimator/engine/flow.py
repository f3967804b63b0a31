"""What every flow of cached tasks asks of Prefect."""

from typing import Any

from prefect.task_runners import ThreadPoolTaskRunner

MOST_THREADS = 16  # a task holds one while it waits for its inputs, which were submitted before it and so have theirs

# The store keeps the results, and the project was checked as it was composed.
FLOW_OPTIONS: dict[str, Any] = {
    "task_runner": ThreadPoolTaskRunner(MOST_THREADS),
    "persist_result": False,
    "validate_parameters": False,
}
