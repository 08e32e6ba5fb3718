"""Runs a Polars export in a process where Flowfile cannot be imported."""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

from parity.worker import sandbox
from parity.worker.failure import Failure
from parity.worker.scripts import Returned, run_script

_HIDDEN = ("flowfile", "flowfile_core", "flowfile_frame", "flowfile_worker", "shared")


def run_without_flowfile(files: dict[str, str], arguments: dict[str, Any], outputs: list[int]) -> Returned:
    request = pickle.dumps((files, arguments, outputs))
    done = subprocess.run([sys.executable, "-m", "parity.worker.bare"], input=request, stdout=subprocess.PIPE)
    if done.returncode:
        return Returned(failure=Failure("", f"the script ended its process with status {done.returncode}"))
    answer: tuple[Returned, list[str]] = pickle.loads(done.stdout)
    sandbox.blocked += answer[1]
    return answer[0]


def main() -> None:
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)  # what the script prints is not the answer
        sys.modules.update(dict.fromkeys(_HIDDEN))  # type: ignore[arg-type]
        sys.dont_write_bytecode = True
        sandbox.refuse_connections()
        sandbox.confine_writes(Path.home())
        pickle.dump((run_script(*pickle.load(sys.stdin.buffer)), sandbox.blocked), answer)
    os._exit(0)


if __name__ == "__main__":
    main()
