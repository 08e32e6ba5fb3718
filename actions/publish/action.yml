name: Flowfile parity results
description: >-
  Joins the shards of a fuzz run, uploads the findings with a report, and keeps one issue for each new finding.
  It needs `issues: write`, and fails if a shard is missing or crashed.

inputs:
  max-issues:
    description: The most issues to open in one run. Regressions come first, then silent wrong results.
    default: "10"
  max-edits:
    description: The most issues to update in one run. Those that must be reopened come first.
    default: "40"
  python-version:
    description: As for actions/setup-python.
    default: "3.12"

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
    - name: Install
      shell: bash
      run: |
        pip install --quiet --requirement "$GITHUB_ACTION_PATH/requirements.txt"
        pip install --quiet --no-deps "$GITHUB_ACTION_PATH/../.."
    - uses: actions/download-artifact@v7
      with:
        pattern: parity-shard-*
        path: ${{ runner.temp }}/parity-shards
    - name: Merge the shards
      id: merge
      shell: bash
      run: |
        shopt -s nullglob
        # A lone artifact is unpacked without a folder of its own.
        shards=("$RUNNER_TEMP"/parity-shards/{.,parity-shard-*}/scoreboard*.json)
        if [[ ${#shards[@]} == 0 ]]; then
          echo '**Parity: every shard is missing.**' | tee -a "$GITHUB_STEP_SUMMARY"
          exit 1
        fi
        merged=$RUNNER_TEMP/parity-merged
        status=0
        parity merge "${shards[@]}" --out "$merged" || status=$?
        parity report "$merged"
        parity report "$merged" --format markdown >> "$GITHUB_STEP_SUMMARY"
        parity report "$merged" --format issues --out "$RUNNER_TEMP/parity-issues.json"
        echo "merged=true" >> "$GITHUB_OUTPUT"
        exit $((status > 1 ? status : 0))
    - uses: actions/upload-artifact@v6
      if: ${{ !cancelled() && steps.merge.outputs.merged }}
      with:
        name: parity-findings
        path: ${{ runner.temp }}/parity-merged
        include-hidden-files: true
        overwrite: true
    - name: Keep one issue for each finding
      if: ${{ !cancelled() && steps.merge.outputs.merged }}
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        MAX_EDITS: ${{ inputs.max-edits }}
        MAX_ISSUES: ${{ inputs.max-issues }}
      run: bash "$GITHUB_ACTION_PATH/issues.sh" "$RUNNER_TEMP/parity-issues.json"
