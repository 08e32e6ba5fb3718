#!/usr/bin/env bash
# Runs the head and the base of a pull request, and writes the comment. action.yml describes the variables.
# macOS runners have Bash 3.2, so nothing here may need a later one.
set -euo pipefail
base=$RUNNER_TEMP/parity-base
results=$RUNNER_TEMP/parity/results
comment=$RUNNER_TEMP/parity/comment/comment.md
mkdir -p "$results"

if [[ -z $FLOWFILE ]]; then
  base_flowfile=""
elif [[ -d $RUNNER_TEMP/parity-base-packages ]]; then # the base with the dependencies of its own lock
  base_flowfile=$RUNNER_TEMP/parity-base-packages
else
  base_flowfile=$base/$FLOWFILE
fi

# Runs pytest on the Flowfile $2 with the corpus and the ledger of the current checkout, whose source is in $FLOWFILE.
# $1 names the results, and further arguments go to pytest.
# Its callers look at its status, which switches `set -e` off, so each step is checked by hand.
run_tests() {
  local arguments=() folders folder imports=${PYTHONPATH:-}
  if [[ -n ${TESTS//[[:space:]]/} ]]; then
    read -ra arguments <<< "${TESTS//$'\n'/ }"
    if [[ -n $FLOWFILE ]]; then # what is installed is the head, and a test must import the checkout that it belongs to
      folders=$(python -I -c '
import os, pathlib, sys
from parity.runner.target import package_folders
print(os.pathsep.join(package_folders(pathlib.Path(sys.argv[1]).resolve())))' "$FLOWFILE") || return 4
      imports=$folders${imports:+:$imports}
    fi
  else
    folders=$(python -I -c '
from parity.ledger.corpus_folders import corpus_folders
print(*(folder for folder in corpus_folders() if folder.is_dir()), sep="\n")') || return 4
    while IFS= read -r folder; do arguments+=("$folder"); done <<< "$folders"
    # Flowfile's own pytest setup imports it and starts its services.
    arguments+=(-c /dev/null --rootdir=. --noconftest -p no:cacheprovider)
  fi
  if [[ -n $2 ]]; then arguments+=("--parity-flowfile=$2"); fi
  PYTHONPATH=$imports pytest -n auto --parity-scoreboard="$results/$1.json" --junitxml="$results/$1.xml" "${arguments[@]}" "${@:3}"
}

tests_status=0
run_tests scoreboard "$FLOWFILE" || tests_status=$?

base_status=0
if [[ -n $BASELINE && -f $base/$BASELINE ]]; then
  cp "$base/$BASELINE" "$results/baseline.json"
else
  echo "::group::The corpus on the base"
  (cd "$base" && run_tests baseline "$base_flowfile" "--parity-after=$results/scoreboard.json") || base_status=$?
  echo "::endgroup::"
fi

# What fails in the same way on the base passes. For the corpus, `parity diff` decides that below.
if [[ $tests_status == 1 ]] && python -I "$(dirname "$0")/new_failures.py" "$results"; then tests_status=0; fi

fuzz_status=0
if [[ -n ${FUZZ//[[:space:]]/} ]]; then
  read -ra options <<< "${FUZZ//$'\n'/ }"
  if [[ -n $FLOWFILE ]]; then
    options+=(--flowfile "$FLOWFILE" --against "$base_flowfile")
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
  # The command that accepts a change needs the results, which its reader gets as an artifact.
  if grep -q '^parity ledger accept ' "$comment"; then
    theirs=reports/ci-$GITHUB_RUN_ID
    command="gh run download $GITHUB_RUN_ID --name parity-results --dir $theirs \&\& parity ledger accept"
    command+=" $theirs/scoreboard.json"
    if [[ -f $results/fuzz/scoreboard.json ]]; then command+=" $theirs/fuzz"; fi
    if [[ -f $results/baseline.json ]]; then command+=" --baseline $theirs/baseline.json"; fi
    if [[ -n $FLOWFILE ]]; then command+=" --flowfile $FLOWFILE"; fi
    sed "s|^parity ledger accept .*|$command|" "$comment" > "$comment.new"
    mv "$comment.new" "$comment"
  fi
  [[ -s $comment ]] || echo '**Parity: the scoreboards could not be compared.** The log says why.' > "$comment"
  # A base on which no case ran has no baseline. The comment says so, and the tests decide.
  if [[ $diff_status == 2 && ! -f $results/baseline.json ]]; then diff_status=0; fi
else
  echo '**Parity: no case was run.** The log says why.' > "$comment"
  diff_status=2
fi

if ((base_status > 1)); then # with 1, its failures are in the scoreboard
  printf '\n**pytest did not run through on the base**: its exit status was %s.\n' "$base_status" >> "$comment"
fi
if ((tests_status)); then
  printf '\n**pytest failed** with exit status %s.\n' "$tests_status" >> "$comment"
fi
if ((fuzz_status > 1)); then
  printf '\n**The run against the base failed** with exit status %s.\n' "$fuzz_status" >> "$comment"
fi
exit $((tests_status || fuzz_status || diff_status))
