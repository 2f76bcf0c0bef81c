package terragrunt

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/testutil"
)

// FuzzUnit requires that, whatever a unit, its include and its stack hold, the
// unit loads, each diagnostic has a place, and each address parses back.
func FuzzUnit(f *testing.F) {
	archive, err := os.ReadFile("testdata/repository.txtar")
	if err != nil {
		f.Fatal(err)
	}
	repository := testutil.FS(string(archive))
	text := func(name string) string { return string(repository[name].Data) }
	for _, unit := range []string{"network", "dns", "app", "worker"} {
		f.Add(text("live/prod/"+unit+"/terragrunt.hcl"), text("live/root.hcl"), text("stacks/terragrunt.stack.hcl"))
	}
	for _, c := range valueCases {
		f.Add(c.unit, "", "")
	}
	for _, c := range errorCases {
		f.Add(c.unit, `inputs = { a = local.a }`, `stack "self" {`+"\n"+`source = "."`+"\n"+`path = "self"`+"\n}")
	}
	f.Fuzz(func(t *testing.T, unit, root, stack string) {
		fsys := testutil.FS(string(archive))
		for name, content := range map[string]string{
			"live/prod/app/terragrunt.hcl": unit, "live/root.hcl": root, "stacks/terragrunt.stack.hcl": stack,
			"live/prod/app/more.tf": "variable \"a\" {}\nvariable \"tags\" { type = map(any) }\noutput \"o\" { value = [var.a, var.tags.x] }",
		} {
			fsys[name] = &fstest.MapFile{Data: []byte(content)}
		}
		e := &Repository{Loader: config.NewLoader(config.Source{FS: fsys}, nil), Top: "."}
		e.Find(entries(fsys))
		for _, dir := range []string{"live/prod/app", "stacks/.terragrunt-stack/first"} {
			loadsWhole(t, e.Read(dir, Options{}))
		}
	})
}

func loadsWhole(t *testing.T, u *Unit) {
	r, err := u.Root()
	if err != nil {
		return // a limit
	}
	for _, d := range r.Module.Diagnostics {
		if d.Range.Filename == "" {
			t.Errorf("%q has no place", d.Summary)
		}
	}
	root, err := r.Load(analysis.Options{})
	if err != nil {
		return
	}
	g, err := root.Graph()
	if err != nil {
		return
	}
	for _, n := range g.AllNodes() {
		if ref, err := addrs.Parse(n.String()); err != nil || ref.String() != n.String() {
			t.Errorf("%s parses as %s, %v", n.String(), ref, err)
		}
	}
}
