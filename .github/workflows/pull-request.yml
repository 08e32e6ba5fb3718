name: Parity
on: pull_request

permissions:
  contents: read

concurrency:
  group: parity-${{ github.ref }}
  cancel-in-progress: true

jobs:
  parity:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install the tools that the tests use
        run: .ci/tools
      - uses: ./
        with:
          flowfile: ""
          baseline: reports/baseline.json
          tests: corpus tests
