name: Flowfile parity comment
description: >-
  Posts the result of a pull request's parity check as one comment, and updates it in place.
  For a workflow_run workflow with `actions: read` and `pull-requests: write`. It runs none of the pull request's code.

runs:
  using: composite
  steps:
    - name: See whether the check ran
      id: check
      shell: bash
      env:
        CONCLUSION: ${{ github.event.workflow_run.conclusion }}
      run: |
        # A run that awaits a maintainer's approval also counts as completed, and has no artifact.
        case $CONCLUSION in
          success | failure | timed_out) echo "ran=true" >> "$GITHUB_OUTPUT" ;;
          *) echo "::notice::The check ended as $CONCLUSION, so there is nothing to post." ;;
        esac
    - uses: actions/download-artifact@v7
      if: ${{ steps.check.outputs.ran }}
      with:
        name: parity-comment
        path: ${{ runner.temp }}/parity-comment
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ github.token }}
    - name: Post the comment
      if: ${{ steps.check.outputs.ran }}
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        RUN_URL: ${{ github.event.workflow_run.html_url }}
        RUN_COMMIT: ${{ github.event.workflow_run.head_sha }}
        RUN_SOURCE: ${{ github.event.workflow_run.head_repository.full_name }}:${{ github.event.workflow_run.head_branch }}
      run: bash "$GITHUB_ACTION_PATH/post.sh"
