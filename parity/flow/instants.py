"""When a flow is run, and when it is exported."""

import re
from datetime import date, datetime

# Local times. They differ in every field, so a time that an exporter bakes into its script shows.
RUN_TIME = datetime(2025, 3, 14, 15, 9, 26, 535897)
EXPORT_TIME = datetime(2023, 11, 27, 4, 41, 8, 271828)


_CLOCK_CALL = re.compile(r"\b(now|today)\(")


def run_time(today: date | None) -> datetime:
    return datetime.combine(today, RUN_TIME.time()) if today else RUN_TIME


def names_the_clock(flow: object) -> bool:
    """A guess from its text."""
    return _CLOCK_CALL.search(str(flow)) is not None
