name: Flowfile parity
description: >-
  Checks a pull request: the corpus on its head and its base, and a short fuzz run against the base.
  It needs no write token; actions/comment posts what it writes.

inputs:
  flowfile:
    description: The folder of the repository that holds Flowfile. Empty for the release that the ledger describes.
    default: .
  baseline:
    description: A committed scoreboard, which is read from the base commit. Without one, the corpus runs on the base.
    default: ""
  tests:
    description: Arguments for pytest. By default the bundled corpus and the repository's own, without its conftest.py.
    default: ""
  fuzz:
    description: Options for the run against the base. Empty for no such run.
    default: --time 120
  python-version:
    description: As for actions/setup-python.
    default: "3.12"

runs:
  using: composite
  steps:
    - name: Find the base
      id: base
      shell: bash
      env:
        NUMBER: ${{ github.event.pull_request.number }}
      run: |
        mkdir -p "$RUNNER_TEMP/parity/comment"
        echo "$NUMBER" > "$RUNNER_TEMP/parity/comment/number"
        echo '**Parity: the check did not finish.** Its log says why.' > "$RUNNER_TEMP/parity/comment/comment.md"
        # What is tested is GitHub's merge commit. Its first parent can be newer than the event's base.sha.
        commit=$(git cat-file commit "$GITHUB_SHA" | awk '$1 == "parent" && !seen++ { print $2 }')
        echo "commit=${commit:?the commit under test has no parent}" >> "$GITHUB_OUTPUT"
    - uses: actions/checkout@v6
      with:
        ref: ${{ steps.base.outputs.commit }}
        path: .parity-base
        persist-credentials: false
    - uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
    - name: See whether the change can matter
      id: change
      # Tests of the repository's own may depend on anything.
      if: ${{ inputs.flowfile && !inputs.tests }}
      shell: bash
      env:
        FLOWFILE: ${{ inputs.flowfile }}
      run: |
        pip install --quiet 'tomli>=2'
        matters=$(python -I "$GITHUB_ACTION_PATH/actions/can_matter.py" .parity-base "$FLOWFILE")
        if [[ $matters == false ]]; then
          rm -rf .parity-base
          echo "idle=true" >> "$GITHUB_OUTPUT"
          echo '**Parity: nothing to check.** The change touches nothing that a flow can run.' \
            > "$RUNNER_TEMP/parity/comment/comment.md"
        fi
    - name: Install
      if: ${{ !steps.change.outputs.idle }}
      shell: bash
      env:
        FLOWFILE: ${{ inputs.flowfile }}
        BASE: ${{ runner.temp }}/parity-base
      run: |
        mv .parity-base "$BASE"
        bash "$GITHUB_ACTION_PATH/actions/install.sh"
    - name: Compare with the base
      if: ${{ !steps.change.outputs.idle }}
      shell: bash
      env:
        FLOWFILE: ${{ inputs.flowfile }}
        BASELINE: ${{ inputs.baseline }}
        TESTS: ${{ inputs.tests }}
        FUZZ: ${{ inputs.fuzz }}
      run: bash "$GITHUB_ACTION_PATH/actions/compare.sh"
    - name: Write the job summary
      if: ${{ !cancelled() }}
      shell: bash
      run: cat "$RUNNER_TEMP/parity/comment/comment.md" >> "$GITHUB_STEP_SUMMARY"
    - uses: actions/upload-artifact@v6
      if: ${{ !cancelled() }}
      with:
        name: parity-comment
        path: ${{ runner.temp }}/parity/comment
        include-hidden-files: true
        overwrite: true
    - uses: actions/upload-artifact@v6
      if: ${{ !cancelled() && !steps.change.outputs.idle }}
      with:
        name: parity-results
        path: ${{ runner.temp }}/parity/results
        include-hidden-files: true
        overwrite: true
