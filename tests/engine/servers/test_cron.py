import time

import pytest

from vidanimator.engine.servers.connection import prefect_api
from vidanimator.engine.servers.cron import local_zone, next_tick
from vidanimator.errors import InputError


@pytest.fixture(autouse=True)
def prefect(tmp_path):
    with prefect_api(tmp_path):
        yield


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs POSIX time zones")
@pytest.mark.parametrize(("zone", "utc_hour"), [("Asia/Tokyo", 18), ("JST-9", 18), ("IST-5:30", 21.5), ("", 3)])
def test_three_o_clock_is_the_user_s(zone, utc_hour):
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("TZ", zone)
            time.tzset()
            assert next_tick("0 3 * * *", local_zone()).timestamp() % 86400 == 3600 * utc_hour
    finally:
        time.tzset()


@pytest.mark.parametrize(("expression", "message"), [("0 25 * * *", "out of range"), ("0 0 30 2 *", "never|range")])
def test_what_prefect_cannot_run_is_refused(expression, message):
    with pytest.raises(InputError, match=message):
        next_tick(expression, "UTC")


def test_a_day_of_the_month_and_a_weekday_are_alternatives():
    assert next_tick("0 0 30 * 0-6", "UTC").timestamp() - time.time() <= 86400
