"""Runs the `check` of many standalone tests after one import of Flowfile, each in a fork with a fresh home.

As a program, it takes the files, and prints for each why it failed, or null.
"""

import json
import os
import runpy
import shutil
import subprocess
import sys
import traceback
from pathlib import Path


def failures(files, home, flowfile=None):
    """By the file's stem, without `test_`. The tests run in a process that has nothing of flowfile-parity."""
    from parity.adapter.layout import private_environment

    (home / "hidden").mkdir(parents=True)
    (home / "hidden/parity.py").write_text("raise ImportError")
    environment = {
        "PATH": os.environ["PATH"],
        "PYTHONPATH": os.pathsep.join(map(str, filter(None, [home / "hidden", flowfile]))),
        **private_environment(home / "live"),
    }
    (home / "live/tmp").mkdir(parents=True)
    command = [sys.executable, __file__, *map(str, files)]
    done = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads((home / "failures.json").read_text())


def _check_in_a_fork(file, verdict):
    verdict.write_text("it ended its process")
    if child := os.fork():
        os.waitpid(child, 0)
        return verdict.read_text() or None
    try:
        sys.argv = [file, "check"]
        runpy.run_path(file, run_name="__main__")
        verdict.write_text("")
    except SystemExit as ended:
        verdict.write_text(str(ended.code or ""))
    except BaseException:
        verdict.write_text(traceback.format_exc())
    os._exit(0)


def main(files):
    sys.path.pop(0)  # this folder has modules whose names an export may use
    import flowfile  # noqa: F401
    from flowfile_core.database.connection import engine

    engine.dispose()
    fresh, found = shutil.copytree(Path.home(), Path("fresh").absolute()), {}
    for file in files:
        found[Path(file).stem.removeprefix("test_")] = _check_in_a_fork(file, Path("verdict").absolute())
        shutil.rmtree(Path.home())
        shutil.copytree(fresh, Path.home())
    Path("failures.json").write_text(json.dumps(found))


if __name__ == "__main__":
    main(sys.argv[1:])
