package architecture_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/testutil"
)

// planOf plans the root of a file system, against that in base/ if there is one.
func planOf(t *testing.T, fsys fs.FS) *plan.Plan {
	t.Helper()
	input := func(dir string) plan.Input {
		if _, err := fs.Stat(fsys, dir); err != nil {
			return plan.Input{}
		}
		root, err := analysis.Load(config.NewLoader(config.Source{FS: fsys}, nil), dir, analysis.Options{Boundary: "."})
		if err != nil {
			t.Fatal(err)
		}
		return plan.Input{Tree: root.Config.Root, Values: root.Values, Facts: providers.Embedded().For(root.Config)}
	}
	return plan.New(input("base"), input("."))
}

// outline returns a picture as text: its nodes indented, then its arrows and notes.
func outline(d *architecture.Diagram) string {
	var b strings.Builder
	for _, n := range d.Nodes {
		for box := n.Parent; box != nil; box = box.Parent {
			b.WriteString("  ")
		}
		parts := slices.Concat([]string{n.Label()}, n.Captions, []string{n.Banner()})
		fmt.Fprintf(&b, "[%s] %s\n", n.Icon, strings.TrimSuffix(strings.Join(parts, " | "), " | "))
	}
	for _, e := range d.Edges {
		arrow := map[bool]string{false: "->", true: "<->"}[e.Both]
		fmt.Fprintln(&b, e.From.ID, arrow, e.To.ID+":", strings.TrimSpace(string(e.Kind)+" "+e.Text()))
	}
	for _, note := range d.Notes {
		fmt.Fprintln(&b, note)
	}
	return b.String()
}

func TestRules(t *testing.T) {
	names, _ := filepath.Glob(testutil.Path("testdata/architecture/*.txtar"))
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			input, want, _ := strings.Cut(string(data), "-- want --\n")
			p := planOf(t, testutil.FS(input))
			d := architecture.New(system.Of(p.Head), architecture.View{})
			if p.Base != nil {
				d = architecture.Compare(architecture.DifferenceOf(p), architecture.View{})
			}
			checkListed(t, p, d)
			if got := outline(d); *testutil.Update {
				if err := os.WriteFile(name, []byte(input+"-- want --\n"+got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

// checkListed requires every planned resource to be in some node, and ids to be unique.
func checkListed(t *testing.T, p *plan.Plan, d *architecture.Diagram) {
	t.Helper()
	listed, ids := map[string]bool{}, map[string]bool{}
	for _, n := range d.Nodes {
		if ids[n.ID] {
			t.Errorf("two nodes have the id %s", n.ID)
		}
		ids[n.ID] = true
		for _, r := range n.Resources {
			listed[r.Address] = true
		}
		if architecture.Icon(n.Icon) == "" {
			t.Errorf("%s has the icon %q, which does not exist", n.ID, n.Icon)
		}
	}
	for _, change := range p.Changes {
		if !listed[change.Address.String()] {
			t.Errorf("%s is in no node", change.Address)
		}
	}
}

func TestViews(t *testing.T) {
	p := planOf(t, os.DirFS(testutil.Path("examples/hub-and-spoke")))
	checkListed(t, p, architecture.New(system.Of(p.Head), architecture.View{}))
	for name, c := range map[string]struct {
		focus, exclude []string
		view           architecture.View
	}{
		"whole":     {},
		"no-values": {view: architecture.View{NoValues: true}},
		"focus":     {focus: []string{"azurerm_lb.web"}},
		"one-hop":   {focus: []string{"azurerm_lb.web"}, view: architecture.View{Depth: 1}},
		"spoke":     {focus: []string{"module.data.azurerm_virtual_network.this"}, view: architecture.View{Depth: 1}},
		"exclude":   {exclude: []string{"azurerm_resource_group.*", "azurerm_public_ip.hub", "*_peering.*", "azurerm_bastion_host.this", "module.data"}},
	} {
		t.Run(name, func(t *testing.T) {
			var err error
			s := system.Of(p.Head)
			if c.view.Focus, err = architecture.Select("--focus", c.focus, s); err != nil {
				t.Fatal(err)
			}
			if c.view.Exclude, err = architecture.Select("--exclude", c.exclude, s); err != nil {
				t.Fatal(err)
			}
			testutil.Golden(t, "architecture/"+name+".txt", []byte(outline(architecture.New(s, c.view))))
		})
	}
}
