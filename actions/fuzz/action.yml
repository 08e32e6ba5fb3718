name: Flowfile parity shard
description: One shard of a long fuzz run. actions/publish joins the shards.

inputs:
  shard:
    description: K/N, for the K-th of N shards.
    default: 1/1
  flowfile:
    description: The folder of the repository that holds Flowfile. Empty for the release that the ledger describes.
    default: .
  fuzz:
    description: Options for `parity fuzz`.
    default: --time 1800
  seed:
    description: By default the run's id, which is fresh each night and the same for every shard.
    default: ""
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
      id: install
      shell: bash
      env:
        FLOWFILE: ${{ inputs.flowfile }}
        SHARD: ${{ inputs.shard }}
      run: |
        bash "$GITHUB_ACTION_PATH/../install.sh"
        echo "shard=${SHARD/\//-of-}" >> "$GITHUB_OUTPUT" # an artifact's name cannot hold a slash
    - uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/parity-state.json
        key: parity-state-${{ steps.install.outputs.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: parity-state-${{ steps.install.outputs.shard }}-
    - name: Fuzz
      shell: bash
      env:
        FLOWFILE: ${{ inputs.flowfile }}
        FUZZ: ${{ inputs.fuzz }}
        SEED: ${{ inputs.seed || github.run_id }}
        SHARD: ${{ inputs.shard }}
      run: |
        read -ra options <<< "${FUZZ//$'\n'/ }"
        status=0
        parity fuzz --seed "$SEED" --shard "$SHARD" --state "$RUNNER_TEMP/parity-state.json" \
          --out "$RUNNER_TEMP/parity-shard" ${FLOWFILE:+"--flowfile=$FLOWFILE"} "${options[@]}" || status=$?
        exit $((status > 1 ? status : 0)) # a finding becomes an issue, and is no failure of the shard
    - uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/parity-state.json
        key: parity-state-${{ steps.install.outputs.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
    - uses: actions/upload-artifact@v6
      if: ${{ always() }}
      with:
        name: parity-shard-${{ steps.install.outputs.shard }}
        path: ${{ runner.temp }}/parity-shard
        include-hidden-files: true
        overwrite: true
