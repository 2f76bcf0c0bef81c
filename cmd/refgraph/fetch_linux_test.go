package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/refgraph/refgraph/internal/output/file"
	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
	"github.com/refgraph/refgraph/internal/testutil/registrytest"
)

// withRegistry gives the commands of a test an empty cache, and their trust in
// a registry. Only on Linux can a variable give that.
func withRegistry(t *testing.T) *registrytest.Server {
	registry := registrytest.New(t)
	t.Setenv("SSL_CERT_FILE", registry.CertificateFile())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return registry
}

// netModule has a template, a local module, a use of its own path, and what a version edits.
func netModule(size int) string {
	return fmt.Sprintf(`
-- main.tf --
variable "name" { default = "a" }
module "inner" { source = "./inner" }
resource "terraform_data" "same" { input = "${path.module}/${var.name}" }
resource "terraform_data" "chosen" { input = file("${path.module}/${terraform_data.same.id}.tftpl") }
resource "terraform_data" "rendered" { input = templatefile("${path.module}/size.tftpl", {}) }
-- size.tftpl --
%[1]d
-- inner/main.tf --
resource "terraform_data" "counted" { count = %[1]d }
`, size)
}

func netCall(registry *registrytest.Server, version string) string {
	return fmt.Sprintf("-- app/main.tf --\nmodule \"net\" {\n  source = \"%s/acme/net/aws\"\n  version = %s\n}\n", registry.Host, version)
}

func wantHolds(t *testing.T, got outcome, status int, texts ...string) {
	t.Helper()
	for _, text := range texts {
		text, absent := strings.CutPrefix(text, "! ")
		if got.status != status || strings.Contains(got.stdout+got.stderr, text) == absent {
			t.Errorf("want status %d, and %q absent: %v; got status %d\n%s%s", status, text, absent, got.status, got.stdout, got.stderr)
		}
	}
}

func TestVersionBumpIsPlannedInsideTheModule(t *testing.T) {
	registry := withRegistry(t)
	registry.Publish("acme/net/aws", "1.0.0", testutil.FS(netModule(1)))
	registry.Publish("acme/net/aws", "1.1.0", testutil.FS(netModule(2)))
	r := gittest.New(t, netCall(registry, `"1.0.0"`), netCall(registry, `"~> 1.0"`))
	diff := []string{"diff", "--base", "HEAD~"}

	wantHolds(t, runIn(t, r.Dir, diff...), 0, "unresolved module")
	wantHolds(t, outcome{stdout: runIn(t, r.Dir, append(diff, "--fetch", "--format", "markdown")...).stdout}, 0, "unresolved module", registry.Host+" is not an allowed host")
	if len(registry.Requests()) > 0 {
		t.Fatalf("the registry was asked: %v", registry.Requests())
	}

	fetched := runIn(t, r.Dir, append(diff, "--fetch", "--fetch-host", registry.Host)...)
	wantHolds(t, fetched, 0, "module.net resolved to version 1.1.0", "module.net.terraform_data.rendered",
		"module.net.module.inner.terraform_data.counted[1]", "terraform_data.chosen", "! module.net.terraform_data.same", "! unresolved module")
	if status := r.Git("status", "--porcelain", "--ignored"); status != "" {
		t.Errorf("the checkout was written to:\n%s", status)
	}

	registry.Close()
	if cached := runIn(t, r.Dir, diff...); cached != fetched {
		t.Errorf("from the cache\n got %+v\nwant %+v", cached, fetched)
	}
	wantHolds(t, outcome{stdout: runIn(t, r.Dir, append(diff, "--format", "markdown")...).stdout}, 0, "version 1.1.0")
	wantHolds(t, runIn(t, r.Dir, "plan", "app", "--base", "HEAD~"), 0, "terraform_data.rendered will be", "terraform_data.chosen may be")
	wantHolds(t, runIn(t, r.Dir, "graph", "app", "--format", "json"), 0, `"complete": true`, `"file":".terraform/modules/net/inner/main.tf"`)
}

func TestInstalledModuleServesTheSideThatItMatches(t *testing.T) {
	registry := withRegistry(t)
	registry.Publish("acme/net/aws", "1.1.0", testutil.FS(netModule(2)))
	r := gittest.New(t, "-- .gitignore --\n.terraform\n"+netCall(registry, `"1.0.0"`), netCall(registry, `"1.1.0"`))
	r.Write(strings.ReplaceAll(netModule(1), "\n-- ", "\n-- app/.terraform/modules/net/") + `-- app/.terraform/modules/modules.json --
{"Modules": [{"Key": "net", "Source": "` + registry.Host + `/acme/net/aws", "Version": "1.0.0", "Dir": ".terraform/modules/net"}]}`)
	wantHolds(t, runIn(t, r.Dir, "diff", "--base", "HEAD~", "--fetch", "--fetch-host", registry.Host), 0,
		"terraform_data.rendered", "counted[1]", "! module.net.terraform_data.same", "! warning")
}

func TestSideThatCannotBeFetchedIsUnresolved(t *testing.T) {
	registry := withRegistry(t)
	registry.Publish("acme/net/aws", "1.1.0", testutil.FS(netModule(2)))
	r := gittest.New(t, netCall(registry, `"1.0.0"`), netCall(registry, `"1.1.0"`))
	flags := []string{"--base", "HEAD~", "--fetch", "--fetch-host", registry.Host}
	const cause = "In the base: Cannot fetch module.net: "
	wantHolds(t, runIn(t, r.Dir, append([]string{"diff", "--fail-on", "change"}, flags...)...), 1, cause, "unresolved module")
	wantHolds(t, runIn(t, r.Dir, append([]string{"plan", "app"}, flags...)...), 0, cause, "! will be created")
}

func TestComputedVersionIsFetchedUnlessItIsHidden(t *testing.T) {
	registry := withRegistry(t)
	registry.Publish("acme/net/aws", "1.0.0", testutil.FS(netModule(1)))
	check := func(variable string, flags ...string) outcome {
		dir := testutil.Dir(t, netCall(registry, "var.v")+"variable \"v\" {\n"+variable+"\n}")
		return runIn(t, dir, append([]string{"graph", "app", "--format", "json", "--fetch", "--fetch-host", registry.Host}, flags...)...)
	}
	wantHolds(t, check(""), 0, "its version is not known")
	wantHolds(t, check("", "--var", "v=1.0.0"), 0, "sent to no host")
	wantHolds(t, check("default = \"1.0.0\"\nsensitive = true"), 0, "sent to no host")
	if len(registry.Requests()) > 0 {
		t.Fatalf("the registry was asked: %v", registry.Requests())
	}
	wantHolds(t, check(`default = "1.0.0"`), 0, `"complete": true`)
}

func TestModulesAreFetchedSideBySide(t *testing.T) {
	registry := withRegistry(t)
	var arrived sync.WaitGroup
	arrived.Add(2)
	nested := registry.Serve("/nested.tgz", registrytest.TarGzip(t, testutil.FS(netModule(1))))
	archive := registrytest.TarGzip(t, testutil.FS("-- main.tf --\nmodule \"nested\" { source = \""+nested+"\" }"))
	registry.Mux.HandleFunc("/each/", func(w http.ResponseWriter, _ *http.Request) {
		arrived.Done()
		arrived.Wait() // so that one after the other would never end
		_, _ = w.Write(archive)
	})
	dir := testutil.Dir(t, fmt.Sprintf(`
-- main.tf --
module "a" { source = "%[1]s/each/a.tgz" }
module "local" { source = "./local" }
-- local/main.tf --
module "b" { source = "%[1]s/each/b.tgz" }
`, registry.URL))
	wantHolds(t, runIn(t, dir, "graph", "--format", "json", "--fetch", "--fetch-host", registry.Host), 0,
		`"complete": true`, ".terraform/modules/local.b.nested/inner/main.tf")
}

func TestHangUpLeavesNoTemporaryFile(t *testing.T) {
	// Under nohup, a child would inherit that the signal is ignored. It inherits no handler.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	registry := withRegistry(t)
	// The picture is slow to lay out, and its file is open meanwhile.
	slow := "-- main.tf --\nresource \"t\" \"r0\" {}\n"
	for i := 1; i < 1500; i++ {
		slow += fmt.Sprintf("resource \"t\" \"r%d\" { a = [t.r%d.id, t.r%d.id] }\n", i, i/2, i/3)
	}
	registry.Mux.HandleFunc("/stalls.tgz", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	for files, pattern := range map[string]string{
		slow: ".refgraph-*",
		"-- main.tf --\nmodule \"m\" { source = \"" + registry.URL + "/stalls.tgz\" }": "refgraph/modules/partial/*",
	} {
		dir := testutil.Dir(t, files)
		t.Setenv("XDG_CACHE_HOME", dir)
		cmd := exec.CommandContext(t.Context(), "refgraph", "graph", dir, "--all", "-o", filepath.Join(dir, "out.svg"), "--fetch", "--fetch-host", registry.Host)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan int, 1)
		go func() { ended <- exitCode(cmd.Wait()) }()
		temporary := func() []string {
			names, _ := filepath.Glob(filepath.Join(dir, pattern))
			return names
		}
		for len(temporary()) == 0 && len(ended) == 0 {
			time.Sleep(10 * time.Millisecond)
		}
		_ = cmd.Process.Signal(syscall.SIGHUP) // the status shows if it came too late
		if status := <-ended; status != exitInterrupted || len(temporary()) > 0 {
			t.Errorf("exit status %d, and %v is left", status, temporary())
		}
	}
}

func TestInterruptedDownloadGivesNoAnswer(t *testing.T) {
	registry := withRegistry(t)
	arrived := make(chan struct{}, 1)
	registry.Mux.HandleFunc("/stalls.tgz", func(_ http.ResponseWriter, r *http.Request) {
		arrived <- struct{}{}
		<-r.Context().Done()
	})
	source := "source = \"" + registry.URL + "/stalls.tgz\"\n"
	const kept = file.Start + "\nkept\n" + file.End + "\n"
	r := gittest.New(t, "-- app/main.tf --\nvariable \"v\" {}\n-- out --\n"+kept,
		"-- app/call.tf --\nmodule \"m\" {\n"+source+"}\n-- unit/terragrunt.hcl --\nterraform {\n"+source+"}\n")
	for _, run := range []string{
		"plan app", "plan app -o out", "plan app --base HEAD~ -o out", "plan unit -o out",
		"graph app -o out", "graph app --inject out", "graph app --view architecture -o out",
		"impact var.v --dir app -o out", "check app unit -o out", "diff --base HEAD~ -o out",
	} {
		var stdout, stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), "refgraph", append(strings.Fields(run), "--fetch", "--fetch-host", registry.Host)...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = r.Dir, &stdout, &stderr
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan int, 1)
		go func() { ended <- exitCode(cmd.Wait()) }()
		select {
		case <-arrived:
		case status := <-ended:
			t.Fatalf("%s: exit status %d before any download\n%s", run, status, &stderr)
		}
		if err := cmd.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		status := <-ended
		if changed := r.Git("status", "--porcelain"); status != exitInterrupted || changed != "" || stdout.Len() > 0 {
			t.Fatalf("%s: exit status %d, the changed files %q and the answer %q", run, status, changed, &stdout)
		}
		if strings.Contains(stderr.String(), "fetch") {
			t.Errorf("%s takes the interrupt for a failed fetch:\n%s", run, &stderr)
		}
	}
}
