#!/usr/bin/env bash
# Opens or updates an issue for each item of $1, which `parity report --format issues` wrote, most important first.
set -euo pipefail
api=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY
run=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID
existing=$RUNNER_TEMP/parity-existing.json
plan=$RUNNER_TEMP/parity-plan.json
label=parity
pause=1 # GitHub asks for a second between requests that write, and blocks clients that send bursts

write() {
  sleep "$pause"
  gh api --silent --method "$1" "$api/$2" --input -
}

create_label() {
  if gh api --silent "$api/labels/$label" 2> /dev/null; then return 0; fi
  jq -n --arg name "$label" '{$name, color: "d93f0b", description: "The engine and an export disagree"}' |
    write POST labels
}

# Listed, since the search index lags. By author and marker, since people change titles and labels.
gh api --paginate "$api/issues?state=all&creator=github-actions%5Bbot%5D&per_page=100" | jq -s '
  [.[][] | select(.pull_request | not) | {number, state_reason}
    + (.body // "" | capture("\\A<!-- flowfile-parity finding: (?<key>\\S+) -->"))]' > "$existing"

# A finding that was closed as fixed, and is back, reopens its issue. One that was dismissed stays closed.
jq --slurpfile existing "$existing" --argjson max_issues "$MAX_ISSUES" --argjson max_edits "$MAX_EDITS" \
  --arg seen "Last seen at $GITHUB_SHA in [this run]($run), whose artifact has the repro and a test." '
  map(.key as $key | . + ([$existing[0][] | select(.key == $key)] | first)
    | .body = "<!-- flowfile-parity finding: \(.key) -->\n\($seen)\n\n\(.body)")
  | map(select(.number | not)) as $new
  | map(select(.number and .state_reason == "completed") | .state = "open") as $back
  | map(select(.number and .state_reason != "completed")) as $known
  | {open: $new[:$max_issues], edit: ($back + $known)[:$max_edits]}' "$1" > "$plan"

opened=$(jq '.open | length' "$plan")
updated=$(jq '.edit | length' "$plan")
if ((opened)); then create_label; fi
for ((place = 0; place < opened; place++)); do
  jq --arg name "$label" ".open[$place]"' | {title, body, labels: [$name]}' "$plan" | write POST issues
done
for ((place = 0; place < updated; place++)); do
  number=$(jq ".edit[$place].number" "$plan")
  jq ".edit[$place]"' | {body} + if .state then {state} else {} end' "$plan" | write PATCH "issues/$number"
done

waiting=$(($(jq length "$1") - opened - updated))
printf '\nIssues: %s opened, %s updated, %s left for a later run by max-issues and max-edits.\n' \
  "$opened" "$updated" "$waiting" | tee -a "$GITHUB_STEP_SUMMARY"
