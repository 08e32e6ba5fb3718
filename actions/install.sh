#!/usr/bin/env bash
# Installs the copy of flowfile-parity that holds this script, and what the Flowfile in $FLOWFILE depends on.
set -euo pipefail
harness=$(cd "$(dirname "$0")/.." && pwd)

if [[ -z ${FLOWFILE:-} ]]; then
  pip install --quiet --editable "${harness}[test]"
elif [[ -f $FLOWFILE/pyproject.toml ]]; then
  pip install --quiet "$harness" "$(realpath "$FLOWFILE")"
else
  pip install --quiet "$harness"
fi
