# Apart from the check, because this job can write, and that one runs the code of forks.
name: Parity comment
on:
  workflow_run:
    workflows: [Parity]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write

concurrency: parity-comment-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v6 # the default branch, for the action; never the pull request
        with:
          persist-credentials: false
      - uses: ./actions/comment
