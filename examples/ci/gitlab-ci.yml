# Keeps one comment on each merge request, saying what its change reaches.
# Add it to .gitlab-ci.yml, and pin refgraph's version.
#
# CI_JOB_TOKEN cannot comment. Create a project access token with the api scope
# and the Reporter role, and store it as the masked variable GITLAB_TOKEN. Leave
# it unprotected: pipelines of unprotected branches get no protected variables.
refgraph:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  variables:
    GIT_DEPTH: "0" # for the merge base
  script:
    - go install github.com/refgraph/refgraph/cmd/refgraph@latest
    # The first variable is set only in merged results pipelines, whose checkout
    # holds the target branch's newer commits too.
    - refgraph comment . --base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
