#!/usr/bin/env bash
# Runs the head and the base of a pull request, and writes the comment. action.yml describes the variables.
set -euo pipefail
base=$RUNNER_TEMP/parity-base
results=$RUNNER_TEMP/parity/results
comment=$RUNNER_TEMP/parity/comment/comment.md
mkdir -p "$results"

# Runs pytest in the current checkout, with that checkout's own corpus and ledger.
run_tests() {
  local arguments
  read -ra arguments <<< "${TESTS//$'\n'/ }"
  if [[ ${#arguments[@]} == 0 ]]; then
    mapfile -t arguments < <(python -I -c '
from parity.corpus_folders import corpus_folders
print(*(folder for folder in corpus_folders() if folder.is_dir()), sep="\n")')
    # Flowfile's own pytest setup imports it and starts its services.
    arguments+=(-c /dev/null --rootdir=. --noconftest -p no:cacheprovider)
  fi
  pytest -n auto --scoreboard="$1" ${FLOWFILE:+"--flowfile=$FLOWFILE"} "${arguments[@]}"
}

if [[ -z $BASELINE ]]; then
  echo "::group::The corpus on the base"
  (cd "$base" && run_tests "$results/baseline.json") || true # its failures are in the scoreboard
  echo "::endgroup::"
elif [[ -f $base/$BASELINE ]]; then
  cp "$base/$BASELINE" "$results/baseline.json"
fi

tests_status=0
run_tests "$results/scoreboard.json" || tests_status=$?

fuzz_status=0
read -ra options <<< "${FUZZ//$'\n'/ }"
if [[ ${#options[@]} != 0 ]]; then
  if [[ -n $FLOWFILE ]]; then
    options+=(--flowfile "$FLOWFILE" --against "$base/$FLOWFILE")
  else # one release on both sides, so that any finding is a false alarm of the harness
    options+=(--against "$(python -I -c '
import importlib.util, pathlib
print(pathlib.Path(importlib.util.find_spec("flowfile_core").origin).parents[1])')")
  fi
  parity fuzz --seed "$GITHUB_RUN_ID" --out "$results/fuzz" "${options[@]}" || fuzz_status=$?
fi

diff_status=0
if [[ -f $results/scoreboard.json ]]; then
  scoreboards=("$results/baseline.json" "$results/scoreboard.json")
  parity report "$results/scoreboard.json"
  if [[ -f $results/fuzz/scoreboard.json ]]; then
    scoreboards+=(--fuzz "$results/fuzz")
    parity report "$results/fuzz"
  fi
  parity diff "${scoreboards[@]}" > "$comment" || diff_status=$?
  [[ -s $comment ]] || echo '**Parity: the scoreboards could not be compared.** The log says why.' > "$comment"
  # The pull request that first adds a baseline has none. The comment says so, and the tests decide.
  if [[ $diff_status == 2 && ! -f $results/baseline.json ]]; then diff_status=0; fi
else
  echo '**Parity: no case was run.** The log says why.' > "$comment"
  diff_status=2
fi

if ((tests_status && diff_status != 1)); then
  printf '\n**pytest failed** with exit status %s.\n' "$tests_status" >> "$comment"
fi
if ((fuzz_status > 1)); then
  printf '\n**The run against the base failed** with exit status %s.\n' "$fuzz_status" >> "$comment"
fi
exit $((tests_status || fuzz_status || diff_status))
