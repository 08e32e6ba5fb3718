#!/usr/bin/env bash
# The pull request's own code wrote the artifact, so its two files are data and nothing more.
set -euo pipefail
artifact=$RUNNER_TEMP/parity-comment
api=$GITHUB_API_URL/repos/$GITHUB_REPOSITORY
marker='<!-- flowfile-parity -->'

fail() {
  echo "::error::$1"
  exit 1
}

for file in number comment.md; do
  [[ -f $artifact/$file && ! -L $artifact/$file ]] || fail "The artifact has no plain file named $file."
done
number=$(head -c 20 "$artifact/number")
[[ $number =~ ^[0-9]+$ ]] || fail "The artifact does not hold a pull request's number."

pull=$(gh api "$api/pulls/$number")
[[ $(jq -r '"\(.head.repo.full_name):\(.head.ref)"' <<< "$pull") == "$RUN_SOURCE" ]] ||
  fail "Pull request $number is not the one that this run checked."
if [[ $(jq -r .head.sha <<< "$pull") != "$RUN_COMMIT" ]]; then
  echo "::notice::Pull request $number is no longer at $RUN_COMMIT. The run for its new commit will comment."
  exit 0
fi

request=$RUNNER_TEMP/parity-request.json
jq -n --rawfile text "$artifact/comment.md" --arg marker "$marker" \
  --arg footer "<sub>For $RUN_COMMIT. [The run]($RUN_URL) has the repros and a report.</sub>" \
  '{body: "\($marker)\n\($text[:64000])\n\($footer)\n"}' > "$request"

# Anyone can write the marker, so the author counts too.
id=$(gh api --paginate "$api/issues/$number/comments?per_page=100" | jq -s --arg marker "$marker" \
  'first(.[][] | select(.user.login == "github-actions[bot]" and (.body | startswith($marker))) | .id)')
if [[ -n $id ]]; then
  gh api --silent --method PATCH "$api/issues/comments/$id" --input "$request"
else
  gh api --silent --method POST "$api/issues/$number/comments" --input "$request"
fi
