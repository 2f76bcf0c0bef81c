package packaging

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/forgetest"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
	"github.com/refgraph/refgraph/internal/testutil/registrytest"
)

func actionScripts(t *testing.T) map[string]string {
	var action struct{ Runs struct{ Steps []step } }
	decode(t, "action.yml", &action)
	scripts := map[string]string{}
	for _, s := range action.Runs.Steps {
		if s.Run != "" {
			scripts[s.Name] += s.Run
		}
	}
	if len(scripts) == 0 {
		t.Fatal("action.yml runs nothing")
	}
	return scripts
}

func TestActionScriptsHoldNoExpression(t *testing.T) {
	for name, script := range actionScripts(t) {
		if strings.Contains(script, "${{") {
			t.Errorf("step %q pastes an expression into its script; pass it through env:\n%s", name, script)
		}
	}
}

func TestActionPassesEachInputAsOneArgument(t *testing.T) {
	for want, inputs := range map[string]map[string]string{
		"[comment][--][.]": {},
		"[comment][--base][a $(echo b)][--fail-on][x, y][--show-values][--fetch][--fetch-host][a.test, b.test][--][-my *]": {
			"dir": "-my *", "base": "a $(echo b)", "fail-on": "x, y", "show-values": "true", "fetch": "true", "fetch-hosts": "a.test, b.test",
		},
	} {
		j := newJob(t, gittest.New(t, "-- -my */main.tf --\n").Dir)
		for name, value := range inputs {
			j.contexts["inputs."+name] = value
		}
		j.install(`printf '[%s]' "$@"`)
		if got, status := j.run("Comment"); got != want || status != 0 {
			t.Errorf("got %s and status %d, want %s", got, status, want)
		}
	}
}

func TestActionKeepsWhatItLearns(t *testing.T) {
	const learns = `echo "$@"; mkdir -p "$XDG_CACHE_HOME/refgraph/providers" && echo facts >"$XDG_CACHE_HOME/refgraph/providers/table"`
	for event, wantLearnt := range map[string]bool{"push": true, "pull_request_target": false} {
		j := newJob(t, gittest.New(t, "-- main.tf --\n").Dir)
		j.env["GITHUB_EVENT_NAME"] = event
		j.install(learns)
		log, status := j.run("Learn provider facts")
		hasKey := strings.HasPrefix(j.file("GITHUB_OUTPUT"), "cache-key=refgraph-providers-")
		if status != 0 || hasKey != wantLearnt || (log == "providers learn -- .\n") != wantLearnt {
			t.Errorf("%s: status %d, outputs %q, and the log\n%s", event, status, j.file("GITHUB_OUTPUT"), log)
		}
		j.install(`cat "$XDG_CACHE_HOME/refgraph/providers/table"`)
		if log, _ := j.run("Comment"); (log == "facts\n") != wantLearnt {
			t.Errorf("%s: the review finds %q in the cache", event, log)
		}
	}
}

func TestActionEndToEnd(t *testing.T) {
	program := filepath.Join(t.TempDir(), "refgraph")
	if out, err := exec.CommandContext(t.Context(), testutil.Program(t, "go"), "-C", testutil.Path("."), "build", "-o", program, "./cmd/refgraph").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	registry := registrytest.New(t)
	registry.Publish("acme/net/aws", "1.0.0", testutil.FS("-- main.tf --\nresource \"t\" \"kept\" { size = 1 }"))
	registry.Publish("acme/net/aws", "2.0.0", testutil.FS("-- main.tf --\nresource \"t\" \"other\" { size = 1 }"))
	call := "-- app/main.tf --\nmodule \"net\" {\n  source = \"" + registry.Host + "/acme/net/aws\"\n  version = \"%s\"\n}\n"
	origin := gittest.New(t, fmt.Sprintf(call, "1.0.0")+"-- elsewhere/main.tf --\nlocals {}\n", fmt.Sprintf(call, "2.0.0"))
	base, head := origin.Git("rev-parse", "HEAD~"), origin.Git("rev-parse", "HEAD")
	origin.Git("config", "uploadpack.allowFilter", "true")
	origin.Git("update-ref", "refs/pull/7/head", head)
	origin.Git("reset", "--quiet", "--hard", base)

	for event, wantComments := range map[string]int{"pull_request": 1, "pull_request_target": 1, "merge_group": 0, "push": 0} {
		t.Run(event, func(t *testing.T) {
			forge, j := forgetest.GitHub(t), newJob(t, t.TempDir())
			maps.Copy(j.env, forge.Env())
			maps.Copy(j.env, forgetest.Event(t, event, base, head))
			maps.Copy(j.env, map[string]string{"SSL_CERT_FILE": registry.CertificateFile(), "GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
			baseName := map[string]string{"merge_group": "merge_group.base_sha", "push": "before"}[event]
			maps.Copy(j.contexts, map[string]string{
				"inputs.token": forgetest.Token, "inputs.fail-on": "renamed", "inputs.fetch": "true", "inputs.fetch-hosts": registry.Host,
				"github.event_name": event, "github.event.pull_request.head.sha": head, "github.event." + cmp.Or(baseName, "pull_request.base.sha"): base,
			})
			// As actions/checkout leaves a sparse checkout, and for another user, as in a container.
			origin.Git("clone", "--quiet", "--filter=blob:none", "--sparse", "file://"+origin.Dir, j.workspace)
			testutil.Git(t, j.workspace, "sparse-checkout", "set", "app")
			testutil.Git(t, j.workspace, "fetch", "--quiet", "origin", j.env["GITHUB_SHA"])
			testutil.Git(t, j.workspace, "checkout", "--quiet", j.env["GITHUB_SHA"])
			j.install(`exec '` + program + `' "$@"`)

			out, status := j.run("Comment")
			summary, _ := os.ReadFile(j.env["GITHUB_STEP_SUMMARY"])
			review := fmt.Sprint(forge.Comments(), string(summary))
			if status != 1 || len(forge.Comments()) != wantComments || !strings.Contains(review, "module.net.t.other") || !strings.Contains(out, "::error ") {
				t.Errorf("status %d, the comments and summary %s, and the log\n%s", status, review, out)
			}
			if !strings.HasPrefix(j.file("GITHUB_OUTPUT"), "cache-key=refgraph-modules-") || strings.Contains(out, forgetest.Token) {
				t.Errorf("the outputs are %q, and the log\n%s", j.file("GITHUB_OUTPUT"), out)
			}
		})
	}
}
