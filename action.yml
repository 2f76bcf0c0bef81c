name: refgraph review
description: Comment on a pull request with what its Terraform or OpenTofu change destroys, replaces, updates and creates, with no credentials.
branding:
  icon: git-pull-request
  color: purple

inputs:
  dir:
    description: The directory to review. Jobs on different directories keep separate comments.
    default: .
  base:
    description: The ref to compare with; by default the event's. Its history must be in the checkout (fetch-depth 0).
    default: ""
  fail-on:
    description: The kinds of finding that fail the step, separated by commas; `change` is any planned action but a move.
    default: ""
  show-values:
    description: Set to true to show the old and new values of arguments, but for sensitive ones.
    default: "false"
  fetch:
    description: Set to true to download remote modules, and to keep them in the repository's cache.
    default: "false"
  fetch-hosts:
    description: The hosts that modules may come from besides the public ones, separated by commas.
    default: ""
  learn:
    description: Set to true, after a step that runs init, to run the installed providers and keep their facts in the repository's cache. Every job uses the facts that are kept.
    default: "false"
  token:
    description: A token that can write to pull requests. With one that cannot, the review goes to the step summary.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    # In a container, only $GITHUB_ACTION_PATH is right, and github.action_path is not.
    - name: Install refgraph
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - name: Restore modules
      id: restore
      if: inputs.fetch == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/refgraph-cache/refgraph/modules
        key: refgraph-modules
        restore-keys: refgraph-modules-

    - name: Restore provider facts
      id: restore-facts
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/refgraph-cache/refgraph/providers
        key: refgraph-providers
        restore-keys: refgraph-providers-

    - name: Learn provider facts
      id: learn
      if: inputs.learn == 'true'
      shell: bash
      env:
        INPUT_DIR: ${{ inputs.dir }}
      run: bash "$GITHUB_ACTION_PATH/action/learn.sh"

    - name: Save provider facts
      if: steps.learn.outputs.cache-key && steps.learn.outputs.cache-key != steps.restore-facts.outputs.cache-matched-key
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/refgraph-cache/refgraph/providers
        key: ${{ steps.learn.outputs.cache-key }}

    - name: Comment
      id: comment
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_DIR: ${{ inputs.dir }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SHOW_VALUES: ${{ inputs.show-values }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_FETCH_HOSTS: ${{ inputs.fetch-hosts }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        EVENT_HEAD: ${{ github.event_name == 'pull_request_target' && github.event.pull_request.head.sha || '' }}
      run: bash "$GITHUB_ACTION_PATH/action/review.sh"

    # A fork's modules stay out of the cache that the base branch shares with all.
    - name: Save modules
      if: >-
        !cancelled() && inputs.fetch == 'true' && github.event_name != 'pull_request_target' &&
        steps.comment.outputs.cache-key && steps.comment.outputs.cache-key != steps.restore.outputs.cache-matched-key
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/refgraph-cache/refgraph/modules
        key: ${{ steps.comment.outputs.cache-key }}
