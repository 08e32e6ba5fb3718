"""A full disk is the harness's trouble. It must never pass for an error of the engine, the script or the flow."""

import re
import tempfile
from collections.abc import Iterable

from parity.errors import HarnessError
from parity.outcome import Result

# As Python, Rust, SQLite and DuckDB put it, but not inside quotes, where it is a value of the data.
_NO_ROOM = re.compile(
    r"(?:^|[:\]] |Error\(\d+, '|message: \")"
    r"(No space left on device|Dis[ck] quota exceeded|File too large)"
    r"|(database or disk is full)",
    re.MULTILINE,
)


def refuse_full_disk(messages: Iterable[str]) -> None:
    for message in messages:
        if found := _NO_ROOM.search(message):
            raise HarnessError(
                f"there is no room for scratch files in {tempfile.gettempdir()} ({found[1] or found[2]}). "
                "Free some space there, or set TMPDIR to a folder on a larger disk"
            )


def messages_of(result: Result) -> Iterable[str]:
    for outcome in result.outcomes.values():
        yield outcome.reason
        yield from (cause.message for cause in outcome.causes)
        yield from (note.reason for note in outcome.unchecked)
