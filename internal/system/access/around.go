package access

import (
	"maps"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
	"github.com/refgraph/refgraph/internal/system"
)

// systemsAround returns, for each environment, the roots that a run which touches the
// model may share something with: those that states link it to, however indirectly,
// and those where one looks up by a data source a type that the other manages.
func systemsAround(pair *roots.Pair, options change.Options, runs []*run, handovers []change.Handover) (parts []*part) {
	n := &neighbours{layout: pair.Head, options: roots.Options{Options: options.Options, SharedInputs: true}}
	n.links = states.Links(pair.Head, n.options)
	for _, h := range handovers {
		n.links = append(n.links, states.Link{Reader: h.To.Run, Writer: h.From.Run})
	}
	for _, r := range runs {
		if !r.touchesModel {
			continue
		}
		for _, environment := range n.environmentsOf(r, options.Environment) {
			isDone := slices.ContainsFunc(parts, func(p *part) bool { return p.environment == environment && (p.dirs[r.headDir] || p.dirs[r.baseDir]) })
			if !isDone {
				parts = join(parts, &part{environment: environment, dirs: n.around(r, environment)})
			}
		}
	}
	for _, p := range parts {
		p.handovers = handovers
		for _, r := range runs {
			isIn := r.environment == p.environment || r.environment == roots.DefaultEnvironment
			if isIn && (p.dirs[r.headDir] || p.dirs[r.baseDir]) {
				p.runs = append(p.runs, r)
				p.dirs[r.baseDir] = true
			}
		}
		delete(p.dirs, "")
	}
	return parts
}

// join adds a part to those of its environment that it shares a root with.
func join(parts []*part, added *part) []*part {
	parts = slices.DeleteFunc(parts, func(p *part) bool {
		shares := p.environment == added.environment && slices.ContainsFunc(slices.Collect(maps.Keys(p.dirs)), func(dir string) bool { return added.dirs[dir] })
		if shares {
			maps.Copy(added.dirs, p.dirs)
		}
		return shares
	})
	return append(parts, added)
}

type neighbours struct {
	layout  *roots.Layout
	options roots.Options
	links   []states.Link
	types   memo.Map[string, declared]
}

// environmentsOf returns those of the systems that a run is in. One with only the
// default environment is in those of the roots that it is linked to.
func (n *neighbours) environmentsOf(r *run, asked string) (names []string) {
	if asked != "" || r.environment != roots.DefaultEnvironment || r.headDir == "" || len(n.layout.Environments(r.headDir)) > 1 {
		return []string{r.environment}
	}
	for dir := range n.around(r, "") {
		for _, env := range n.layout.Environments(dir) {
			if env.Name != roots.DefaultEnvironment {
				names = append(names, env.Name)
			}
		}
	}
	if names == nil {
		return []string{r.environment}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// around returns the directories around a run, in one environment or with none in any.
func (n *neighbours) around(r *run, environment string) map[string]bool {
	dirs := map[string]bool{}
	if r.headDir != "" {
		dirs = n.inHead(r.headDir, environment)
	}
	if r.baseDir != "" {
		dirs[r.baseDir] = true
	}
	return dirs
}

// inHead returns a root, those that it is linked to or that may look up its resources, and so on along the links.
func (n *neighbours) inHead(start, environment string) map[string]bool {
	dirs := map[string]bool{}
	joins := func(run roots.Run) bool {
		return environment == "" || run.Environment == environment || run.Environment == roots.DefaultEnvironment
	}
	var visit func(dir string)
	visit = func(dir string) {
		if dir == "" || dirs[dir] {
			return
		}
		dirs[dir] = true
		for _, l := range n.links {
			if joins(l.Reader) && joins(l.Writer) && (l.Reader.Dir == dir || l.Writer.Dir == dir) {
				visit(l.Reader.Dir)
				visit(l.Writer.Dir)
			}
		}
	}
	visit(start)
	own := n.declaredIn(start)
	found, _ := n.layout.Roots()
	for _, root := range found {
		_, isIn := system.EnvironmentOf(n.layout, root.Dir, environment)
		if !dirs[root.Dir] && (isIn || environment == "") && own.meets(n.declaredIn(root.Dir)) {
			visit(root.Dir)
		}
	}
	return dirs
}

// declared holds the types that bear on access, of a root's resources and of its data sources.
type declared struct{ managed, read map[string]bool }

func (d declared) meets(other declared) bool {
	for _, pair := range [2][2]declared{{d, other}, {other, d}} {
		for typ := range pair[0].read {
			if pair[1].managed[typ] || pair[1].managed[strings.TrimSuffix(typ, "s")] {
				return true
			}
		}
	}
	return false
}

func (n *neighbours) declaredIn(dir string) declared {
	return n.types.Get(dir, func() declared {
		d := declared{map[string]bool{}, map[string]bool{}}
		loaded, err := n.layout.Load(dir, n.layout.Environments(dir)[0], n.options)
		if err != nil {
			return d
		}
		for _, m := range loaded.Config.Modules {
			for _, o := range m.OfKind(addrs.Resource) {
				d.managed[o.Type] = concerns(o.Type)
			}
			for _, o := range m.OfKind(addrs.Data) {
				d.read[o.Type] = true
			}
		}
		return d
	})
}
