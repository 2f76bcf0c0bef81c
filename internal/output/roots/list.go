// Package roots writes the answer of the roots command: the roots, their
// environments, what they read from each other, and the order to apply them in.
package roots

import (
	"cmp"
	"maps"
	"slices"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
)

// A List is the answer. Its directories are named from the one that was asked about.
type List struct {
	Roots       []Root
	Order       [][]string
	Circles     [][]string
	Diagnostics graph.Diagnostics
}

// A Root is one entry of a list.
type Root struct {
	Dir          string   `json:"dir"`
	Reasons      []string `json:"reasons"`
	Environments []string `json:"environments"`
	// Runs has an entry for each environment.
	Runs      []Run       `json:"runs"`
	Reads     []Read      `json:"reads"`
	Unmatched []Unmatched `json:"unmatched_reads"`
}

// A Run is how a root is run in one environment. Files are named from the root.
type Run struct {
	Environment  string            `json:"environment"`
	Origin       roots.Origin      `json:"origin"`
	VarFiles     []string          `json:"var_files"`
	BackendFiles []string          `json:"backend_files"`
	Workspace    string            `json:"workspace,omitempty"`
	EnvVars      map[string]string `json:"env_vars,omitempty"`
	// Deleted marks an environment that only the base has.
	Deleted bool `json:"deleted,omitempty"`
}

// A Read is what a root takes from the state of another.
type Read struct {
	Dir       string   `json:"dir"`
	Outputs   []string `json:"outputs"`
	Certainty string   `json:"certainty"`
	Inferred  bool     `json:"inferred"`
	Links     []Link   `json:"links"`
}

// A Link says which environment of the writer one environment of the reader reads.
type Link struct {
	Reader string `json:"reader"`
	Writer string `json:"writer"`
}

// Unmatched is a data source that reads a state which no root is known to write.
type Unmatched struct {
	Object      string      `json:"object"`
	Environment string      `json:"environment"`
	State       string      `json:"state"`
	Range       graph.Range `json:"range"`
}

// An Entry is a root to list, with those of its environments that are to be listed.
type Entry struct {
	roots.Root
	Environments []roots.EnvironmentPair
}

// New describes some roots of a layout. It adds what their settings give cause to say to the diagnostics.
func New(layout *roots.Layout, entries []Entry, options roots.Options, diagnostics graph.Diagnostics) List {
	var list List
	var dirs []string
	for _, entry := range entries {
		dirs = append(dirs, entry.Dir)
	}
	places, links := link.NewPlaces(layout.Dir), states.LinksFrom(layout, dirs, options)
	outputs := states.OutputsRead(layout, links, options)
	for _, entry := range entries {
		root := Root{Dir: config.Rel(layout.Dir, entry.Dir), Reasons: entry.Reasons, Environments: []string{}, Runs: []Run{}, Unmatched: []Unmatched{}}
		for _, pair := range entry.Environments {
			root.Environments, root.Runs = append(root.Environments, pair.Name), append(root.Runs, newRun(entry.Dir, pair))
			if pair.Head != nil {
				diagnostics = append(diagnostics, places.Diagnostics(slices.Concat(pair.Head.Diagnostics, layout.BackendErrors(*pair.Head)))...)
			}
		}
		own := slices.DeleteFunc(slices.Clone(links), func(l states.Link) bool { return l.Reader.Dir != entry.Dir })
		root.Reads = readsOf(layout.Dir, own, outputs[entry.Dir])
		for _, l := range own {
			if l.Writer.Dir == "" {
				root.Unmatched = append(root.Unmatched, Unmatched{l.Source.String(), l.Reader.Environment, l.State, places.Range(l.Range)})
			}
		}
		list.Roots = append(list.Roots, root)
	}
	stages, circles := states.Order(dirs, links)
	list.Order, list.Circles = named(layout.Dir, stages), named(layout.Dir, circles)
	list.Diagnostics = analysis.Sorted(append(diagnostics, places.Diagnostics(states.CircleWarnings(layout, circles, links))...))
	return list
}

func newRun(dir string, pair roots.EnvironmentPair) Run {
	env := cmp.Or(pair.Head, pair.Base)
	files := named(dir, [][]string{env.VarFiles, env.BackendFiles})
	return Run{pair.Name, env.Origin, files[0], files[1], env.Workspace, env.EnvVars, pair.Head == nil}
}

// named returns lists of paths as seen from a directory. None is nil.
func named(from string, lists [][]string) [][]string {
	out := make([][]string, len(lists))
	for i, list := range lists {
		out[i] = make([]string, len(list))
		for j, name := range list {
			out[i][j] = config.Rel(from, name)
		}
	}
	return out
}

// readsOf joins the links of one reader by their writers.
func readsOf(from string, links []states.Link, outputs map[string][]string) []Read {
	byWriter := map[string]*Read{}
	for _, l := range links {
		if l.Writer.Dir == "" {
			continue
		}
		read := byWriter[l.Writer.Dir]
		if read == nil {
			read = &Read{Dir: config.Rel(from, l.Writer.Dir), Outputs: []string{}, Certainty: "possible"}
			byWriter[l.Writer.Dir] = read
		}
		if !l.Possible {
			read.Certainty = "certain"
		}
		read.Inferred, read.Outputs = read.Inferred || l.Inferred, append(read.Outputs, outputs[l.Source.String()]...)
		if pair := (Link{l.Reader.Environment, l.Writer.Environment}); !slices.Contains(read.Links, pair) {
			read.Links = append(read.Links, pair)
		}
	}
	reads := []Read{}
	for _, dir := range slices.Sorted(maps.Keys(byWriter)) {
		read := *byWriter[dir]
		slices.Sort(read.Outputs)
		read.Outputs = slices.Compact(read.Outputs)
		reads = append(reads, read)
	}
	return reads
}
