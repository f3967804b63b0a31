"""When a cron expression comes due, by Prefect's own reading of it and in the user's time zone."""

import asyncio
import os
import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

from tzlocal import get_localzone_name

from vidanimator.errors import InputError

SECONDS_A_DAY = 86400


def next_tick(expression: str, zone: str) -> datetime:
    from prefect.server.schemas.schedules import CronSchedule

    try:
        schedule = CronSchedule(cron=expression, timezone=zone)
    except ValueError:
        raise bad_cron(expression, "a field is out of range, or not understood") from None
    try:
        [tick] = asyncio.run(schedule.get_dates(n=1, start=datetime.now(UTC)))
    except ValueError:
        raise bad_cron(expression, "it never comes") from None
    return datetime.fromtimestamp(tick.timestamp(), ZoneInfo(zone))


def bad_cron(expression: str, reason: str) -> InputError:
    return InputError(
        f"--cron {expression!r} cannot be used ({reason}); "
        "give minute, hour, day, month and weekday in quotes, such as '0 3 * * *'."
    )


def local_zone() -> str:
    """Prefect needs a zone's name, but TZ may hold a rule, such as JST-9. Then any zone with that time does."""
    if "TZ" not in os.environ:
        return get_localzone_name()
    days = [time.time() + day * SECONDS_A_DAY for day in range(366)]
    known = available_timezones()
    for name in filter(known.__contains__, [os.environ["TZ"].removeprefix(":"), "UTC", *sorted(known)]):
        offsets = (datetime.fromtimestamp(day, ZoneInfo(name)).utcoffset() for day in days)
        pairs = zip(offsets, days, strict=True)
        if all(offset is not None and offset.total_seconds() == time.localtime(day).tm_gmtoff for offset, day in pairs):
            return name
    raise InputError(f"TZ is {os.environ['TZ']!r}, which matches no time zone; set it to a name, such as Europe/Paris.")
