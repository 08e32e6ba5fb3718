#!/usr/bin/env bash
# Installs the copy of flowfile-parity that holds this script, and the Flowfile in $FLOWFILE with what its lock names.
# If the checkout in $BASE locks other versions, it gets its own in $RUNNER_TEMP/parity-base-packages.
set -euo pipefail
harness=$(cd "$(dirname "$0")/.." && pwd)
poetry=$RUNNER_TEMP/parity-poetry

# Writes the versions that the folder $1 locks to the file $2, which is empty if there is no lock.
export_lock() {
  : > "$2"
  if [[ ! -f $1/poetry.lock ]]; then return 0; fi
  if [[ ! -d $poetry ]]; then # apart, since Poetry's own dependencies are not Flowfile's
    python -m venv --without-pip "$poetry"
    pip --python "$poetry" install --quiet 'poetry>=2,<3' poetry-plugin-export
  fi
  "$poetry/bin/poetry" --directory "$1" export --without-hashes --output "$2"
}

install_base() {
  local draft=$RUNNER_TEMP/parity-base-draft
  export_lock "$1" "$RUNNER_TEMP/parity-base.txt" || return
  if cmp --silent "$RUNNER_TEMP/parity-base.txt" "$RUNNER_TEMP/parity-head.txt"; then return 0; fi
  pip install --quiet --target "$draft" --requirement "$RUNNER_TEMP/parity-base.txt" "$1" || return
  # The base is checked with its own plugin, which is no part of what pip installs.
  python -I -c '
import pathlib, shutil, sys
from parity.runner.target import plugin_of
if plugin := plugin_of((sys.argv[1],)):
    shutil.copy(plugin, f"{sys.argv[2]}/parity_plugin.py")
    pathlib.Path(sys.argv[2], "pyproject.toml").write_text("tool.parity.plugin = \"parity_plugin\"")
' "$1" "$draft" || return
  mv "$draft" "$RUNNER_TEMP/parity-base-packages"
}

if [[ -z ${FLOWFILE:-} ]]; then
  pip install --quiet --editable "${harness}[test]"
elif [[ ! -f $FLOWFILE/pyproject.toml ]]; then
  pip install --quiet "$harness"
else
  export_lock "$FLOWFILE" "$RUNNER_TEMP/parity-head.txt"
  # In one command, so that no dependency of the harness can move a locked version.
  pip install --quiet --requirement "$RUNNER_TEMP/parity-head.txt" "$(realpath "$FLOWFILE")" "$harness"
  # The pull request may be the very one that mends the base's lock.
  if [[ -n ${BASE:-} ]] && ! install_base "$BASE/$FLOWFILE"; then
    echo "::warning::The dependencies of the base could not be installed, so it runs on those of the head."
  fi
fi
