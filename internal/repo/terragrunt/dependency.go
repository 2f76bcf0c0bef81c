package terragrunt

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/partial"
)

// A Dependency is another unit that one comes after.
type Dependency struct {
	Dir   string // "" where it is not known
	Range hcl.Range
	// Source is the data source that gives its outputs. It is zero where only
	// the order is stated.
	Source addrs.Object
}

type dependency struct {
	Dependency
	unit     *Unit
	label    string
	disabled bool
	// mocked says that the outputs are not read, so that mocks stand in.
	mocked bool
}

// dependencies returns the dependency blocks that count for f.
func (f *file) dependencies() []*dependency {
	if f.depends != nil {
		return *f.depends
	}
	f.depends = new([]*dependency) // a config_path cannot read one
	var all []*dependency
	for _, in := range f.merged() {
		for _, b := range in.body.BlocksOf("dependency") {
			i := slices.IndexFunc(all, func(d *dependency) bool { return d.label == label(b) })
			if i < 0 {
				i = len(all)
				all = append(all, &dependency{unit: f.unit, label: label(b)})
				all[i].Range = b.Range
			}
			all[i].amend(block{b, in.file})
		}
	}
	for _, d := range all {
		d.Source = addrs.Object{Kind: addrs.Data, Type: config.DependencyType, Name: f.unit.sourceName(d.label)}
		f.unit.sources = append(f.unit.sources, d)
	}
	*f.depends = all
	return all
}

func (d *dependency) amend(b block) {
	if e := b.Body.Expr("config_path"); e != nil {
		d.Dir = b.in.unitAt(e)
		d.Range = e.Range()
	}
	if b.Body.Attr("enabled") != nil {
		d.disabled = b.in.isSet(b.Body, "enabled", cty.False)
	}
	if b.Body.Attr("skip_outputs") != nil {
		d.mocked = b.in.isSet(b.Body, "skip_outputs", cty.True)
	}
}

// sourceName tells apart the dependencies with one label in several files.
func (u *Unit) sourceName(label string) string {
	name := label
	for n := 2; slices.ContainsFunc(u.sources, func(d *dependency) bool { return d.Source.Name == name }); n++ {
		name = fmt.Sprintf("%s_%d", label, n)
	}
	return name
}

// unitAt returns the directory that a path names, or "". Of one that is not
// known, it takes the first branch that is.
func (f *file) unitAt(e config.Expr) string {
	texts, _ := f.texts(e)
	for _, t := range texts {
		if dir, inside := f.unit.join(f.dir(), t); inside && partial.Known(t) {
			if path.Ext(dir) == ".hcl" {
				dir = path.Dir(dir)
			}
			if resolved, err := f.unit.source.Resolve(dir); err == nil {
				return resolved
			}
			return dir
		}
	}
	return ""
}

func dependencyValues(dependencies []*dependency) cty.Value {
	all := map[string]func() cty.Value{}
	for _, d := range dependencies {
		all[d.label] = func() cty.Value {
			return lazy(map[string]func() cty.Value{
				"outputs":     d.outputs,
				"inputs":      func() cty.Value { return eval.Unknown("inputs", d.path()) },
				"config_path": d.path,
			})
		}
	}
	return lazy(all)
}

func (d *dependency) path() cty.Value { return cty.StringVal(config.Rel(d.unit.Dir, d.Dir)) }

func (d *dependency) outputs() cty.Value {
	switch supply := d.unit.options.Outputs; {
	case d.disabled || d.mocked || d.Dir == "":
		return eval.Unknown("dependency." + d.label + ".outputs")
	case supply != nil:
		if v, ok := supply(d.Dir); ok {
			if all, unresolved := members(v)[AllOutputs]; unresolved {
				return all
			}
			return v
		}
	}
	return eval.Unknown("dependency."+d.label+".outputs", d.path())
}

// dependencies returns the units that u reads or comes after, as far as it has
// been read: those of files that it only reads come with [Unit.Root].
func (u *Unit) dependencies() (all []Dependency) {
	u.main.dependencies()
	for _, d := range u.sources {
		if d.mocked && !d.disabled {
			all = append(all, Dependency{Dir: d.Dir, Range: d.Range})
		} else if !d.disabled {
			all = append(all, d.Dependency)
		}
	}
	for _, in := range u.main.merged() {
		for _, b := range in.body.BlocksOf("dependencies") {
			for _, e := range in.items(in.required(b, "paths")) {
				d := Dependency{Dir: in.unitAt(e), Range: e.Range()}
				if !slices.ContainsFunc(all, func(old Dependency) bool { return old.Dir == d.Dir }) {
					all = append(all, d)
				}
			}
		}
	}
	return all
}

// checkDependencies reports those that lead nowhere, or back to u.
func (u *Unit) checkDependencies() {
	for _, d := range u.dependencies() {
		switch {
		case d.Dir == "":
			u.report(config.Warningf("dependency-unknown", d.Range, "Cannot tell which unit this dependency is").
				Because("Its path is missing, lies outside the repository or depends on an unknown value.").Unread())
		case !u.repository.outline(d.Dir).exists:
			u.report(config.Errorf("dependency-missing", d.Range, "There is no unit in %s", config.Rel(u.Dir, d.Dir)).
				Because("A dependency's path starts at the unit, and names a directory that holds %s.", unitFile).Unread())
		default:
			u.checkCircle(d)
		}
	}
}

func (u *Unit) checkCircle(d Dependency) {
	route := u.repository.route(d.Dir, u.Dir, map[string]bool{})
	if route == nil {
		return
	}
	for i, dir := range route {
		route[i] = path.Join("..", config.Rel(path.Dir(u.Dir), dir))
	}
	u.report(config.Errorf("dependency-cycle", d.Range, "Cycle: units depend on each other in a circle").
		Because("This one needs %s.", strings.Join(route, ", which needs ")).Unread())
}

// route returns units that lead from one to another, both included, or nil.
func (r *Repository) route(from, to string, seen map[string]bool) []string {
	if from == to {
		return []string{to}
	}
	if from == "" || seen[from] {
		return nil
	}
	seen[from] = true
	for _, d := range r.outline(from).dependencies {
		if rest := r.route(d.Dir, to, seen); rest != nil {
			return append([]string{from}, rest...)
		}
	}
	return nil
}
