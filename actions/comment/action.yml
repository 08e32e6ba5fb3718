name: Flowfile parity comment
description: >-
  Posts the result of a pull request's parity check as one comment, and updates it in place.
  For a workflow_run workflow with `actions: read` and `pull-requests: write`. It runs none of the pull request's code.

runs:
  using: composite
  steps:
    - uses: actions/download-artifact@v7
      with:
        name: parity-comment
        path: ${{ runner.temp }}/parity-comment
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ github.token }}
    - name: Post the comment
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        RUN_URL: ${{ github.event.workflow_run.html_url }}
        RUN_COMMIT: ${{ github.event.workflow_run.head_sha }}
        RUN_SOURCE: ${{ github.event.workflow_run.head_repository.full_name }}:${{ github.event.workflow_run.head_branch }}
      run: bash "$GITHUB_ACTION_PATH/post.sh"
