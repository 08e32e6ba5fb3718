name: Parity nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: By default a fresh one
        required: false

permissions:
  contents: read

concurrency: parity-nightly # two runs at once could both open the same issue

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1/5, 2/5, 3/5, 4/5]
        engine: [local]
        include:
          - { shard: 5/5, engine: remote } # the Designer's default, which is far slower
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./actions/fuzz
        with:
          flowfile: ""
          shard: ${{ matrix.shard }}
          fuzz: --time 1800 --engine ${{ matrix.engine }}
          seed: ${{ inputs.seed }}

  long-tests:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: bash .ci/tools && pip install tox && tox -e nightly

  publish:
    needs: fuzz
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      issues: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./actions/publish
