#!/usr/bin/env bash
# Runs `refgraph comment` with the action's inputs, after fetching the commits
# and files that the event names and the checkout lacks.
set -euo pipefail

# In a container another user owns the checkout. Older versions of git take
# safe.directory from no file but the global one, so this script gets its own.
config=$(mktemp "$RUNNER_TEMP/refgraph-gitconfig.XXXXXX")
trap 'rm -f "$config"' EXIT
if [ -n "${GIT_CONFIG_GLOBAL:-}" ]; then
  git config --file "$config" include.path "$GIT_CONFIG_GLOBAL"
else
  git config --file "$config" --add include.path "${XDG_CONFIG_HOME:-${HOME:-}/.config}/git/config"
  git config --file "$config" --add include.path "${HOME:-}/.gitconfig"
fi
git config --file "$config" --add safe.directory '*'
export GIT_CONFIG_GLOBAL=$config

# Runs git in the checkout with the job's token, in place of any that it has.
git_with_token() {
  local header="http.$GITHUB_SERVER_URL/.extraheader"
  AUTHORIZATION="Authorization: basic $(printf 'x-access-token:%s' "$GITHUB_TOKEN" | base64 | tr -d '\n')" GIT_TERMINAL_PROMPT=0 \
    git -C "$INPUT_DIR" -c "$header=" --config-env="$header=AUTHORIZATION" "$@"
}

# Where a fetch fails, refgraph says what it lacks.
for commit in "${EVENT_BASE:-}" "${EVENT_HEAD:-}"; do
  if [[ $commit =~ ^[0-9a-f]{40,64}$ && $commit =~ [^0] ]] && ! git_with_token cat-file -e "$commit" 2>/dev/null; then
    git_with_token fetch --quiet --no-tags --no-recurse-submodules --no-write-fetch-head origin "$commit" || true
  fi
done
# A partial clone fetches files, many at once, when it has to count their lines:
# here both sides of the change, and the configuration outside a sparse checkout.
if [ "$(git -C "$INPUT_DIR" config remote.origin.promisor)" = true ]; then
  count=(diff --numstat --no-ext-diff --no-textconv --end-of-options)
  git_with_token "${count[@]}" "${INPUT_BASE:-${EVENT_BASE:-}}...${EVENT_HEAD:-HEAD}" >/dev/null || true
  git_with_token "${count[@]}" "$(git -C "$INPUT_DIR" hash-object -t tree --stdin </dev/null)" "${EVENT_HEAD:-HEAD}" \
    -- ':/*.'{tf,tofu,tfvars,hcl,json,yaml,yml,tpl,tftpl} >/dev/null || true
fi

flags=()
[ -z "${INPUT_BASE:-}" ] || flags+=(--base "$INPUT_BASE")
[ -z "${INPUT_FAIL_ON:-}" ] || flags+=(--fail-on "$INPUT_FAIL_ON")
[ "${INPUT_SHOW_VALUES:-}" != true ] || flags+=(--show-values)
if [ "${INPUT_FETCH:-}" = true ]; then
  flags+=(--fetch)
  [ -z "${INPUT_FETCH_HOSTS:-}" ] || flags+=(--fetch-host "$INPUT_FETCH_HOSTS")
fi
export XDG_CACHE_HOME="$RUNNER_TEMP/refgraph-cache"

status=0
"$RUNNER_TEMP/refgraph-bin/refgraph" comment ${flags[@]+"${flags[@]}"} -- "$INPUT_DIR" || status=$?

# The cache is saved under a key made of its content, so only where it has changed.
records="$RUNNER_TEMP/refgraph-cache/refgraph/modules/sources"
if [ -d "$records" ]; then
  echo "cache-key=refgraph-modules-$(cd "$records" && find . -type f -exec cksum {} + | sort | cksum | tr ' ' -)" >>"$GITHUB_OUTPUT"
fi
exit "$status"
