#!/usr/bin/env bash
# Opens or updates an issue for each item of $1, which `parity report --format issues` wrote.
set -euo pipefail
api=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY
run=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID
existing=$RUNNER_TEMP/parity-existing.json
request=$RUNNER_TEMP/parity-request.json

# Listed, since the search index lags. By author and marker, since people change titles and labels.
gh api --paginate "$api/issues?state=all&creator=github-actions%5Bbot%5D&per_page=100" | jq -s '
  [.[][] | select(.pull_request | not) | {number, state_reason}
    + (.body // "" | capture("\\A<!-- flowfile-parity finding: (?<key>\\S+) -->"))]' > "$existing"

opened=0 updated=0 waiting=0
count=$(jq length "$1")
for ((place = 0; place < count; place++)); do
  key=$(jq -r ".[$place].key" "$1")
  issue=$(jq --arg key "$key" 'first(.[] | select(.key == $key))' "$existing")
  jq --arg seen "Last seen at $GITHUB_SHA in [this run]($run), whose artifact has the repro and a test." \
    ".[$place]"' | {title, body: "<!-- flowfile-parity finding: \(.key) -->\n\($seen)\n\n\(.body)"}' "$1" > "$request"
  if [[ -n $issue ]]; then
    # A finding that was closed as fixed, and is back, reopens its issue. One that was dismissed stays closed.
    jq --argjson issue "$issue" '{body} + if $issue.state_reason == "completed" then {state: "open"} else {} end' "$request" |
      gh api --silent --method PATCH "$api/issues/$(jq .number <<< "$issue")" --input -
    updated=$((updated + 1))
  elif ((opened < MAX_ISSUES)); then
    jq '. + {labels: ["parity"]}' "$request" | gh api --silent --method POST "$api/issues" --input -
    opened=$((opened + 1))
  else
    waiting=$((waiting + 1))
  fi
done
printf '\nIssues: %s opened, %s updated, %s left for a later run by max-issues.\n' "$opened" "$updated" "$waiting" |
  tee -a "$GITHUB_STEP_SUMMARY"
