package globalref_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/testenv"
)

// FuzzLoad reads any txtar archive as a configuration. Every node must have a
// place, and an address that is its own, parses back and can be asked about.
func FuzzLoad(f *testing.F) {
	cases, _ := filepath.Glob(testenv.Path("testdata/cases/*.txtar"))
	for _, name := range cases {
		archive, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(archive))
	}
	f.Add(asArchive(blocks + `output "o" { value = x.r.mixed[*].inner }`))
	for _, row := range tracingRows {
		f.Add(asArchive("variable \"a\" { default = [{ f = 1 }] }\nlocals { l = " + row.expr + " }\nresource \"x\" \"r\" { count = length(local.l[0]) }"))
	}
	f.Fuzz(func(t *testing.T, archive string) {
		fsys := testenv.FS(archive)
		for name := range fsys {
			if !fs.ValidPath(name) || name == "." {
				return
			}
		}
		for _, expand := range []bool{false, true} {
			a, err := globalref.LoadFS(fsys, ".", globalref.Options{Expand: expand})
			if err != nil || len(a.Graph().AllNodes()) > 500 {
				return
			}
			checkGraph(t, a)
		}
	})
}

func checkGraph(t *testing.T, a *globalref.Analyzer) {
	g, ids := a.Graph(), map[string]bool{}
	for _, level := range []graph.Level{graph.ObjectLevel, graph.ResourceLevel, graph.ModuleLevel} {
		g.At(level).Cycles()
	}
	for _, n := range g.AllNodes() {
		ref, err := addrs.Parse(n.String())
		if err != nil || ref.Compare(n.Ref()) != 0 || ids[n.String()] || n.Range == nil || n.Range.Line < 1 {
			t.Fatalf("node %s at %v: parses as %s, %v; seen before: %v", n, n.Range, ref, err, ids[n.String()])
		}
		ids[n.String()] = true
		if _, err := a.Impact(ref); err != nil {
			t.Fatalf("impact of a node: %v", err)
		}
		if _, err := a.MetaReferences(ref); err != nil {
			t.Fatalf("references of a node: %v", err)
		}
	}
}
