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
	"github.com/refgraph/refgraph/internal/lang/partial"
)

// A Dependency is another unit that one comes after.
type Dependency struct {
	Dir   string // "" where it is not known
	Range hcl.Range
	// Source is the data source that gives its outputs. It is zero where only
	// the order is stated.
	Source addrs.Object
	// Possible says that its path is not known, and may name another.
	Possible bool
}

// A dependency is a dependency block, or several of one label that are merged.
type dependency struct {
	unit   *Unit
	label  string
	blocks []block // the weakest first
	// targets holds a stack's units, or else those that the path may name.
	targets []*target
	isStack bool

	disabled, skipped bool
	// conditions holds the unknown values that decide where the outputs come
	// from. With mayBeOff, that may be the mocks.
	conditions []cty.Value
	mayBeOff   bool
	// usesMocks says that they have been found to count beside the state.
	usesMocks bool
	// known is its outputs, which every input may read; NilVal until they are evaluated.
	known cty.Value
}

// A target is a unit that a dependency leads to.
type target struct {
	Dependency
	of   *dependency
	name string // in its stack
}

func (t *target) path() cty.Value { return cty.StringVal(config.Rel(t.of.unit.Dir, t.Dir)) }

func (t *target) sourceLabel() string {
	if t.name == "" {
		return t.of.label
	}
	return t.of.label + "_" + t.name
}

func (d *dependency) path() cty.Value { return d.targets[0].path() }

// dependencies returns the dependency blocks that count for f.
func (f *file) dependencies() []*dependency {
	if f.depends != nil {
		return *f.depends
	}
	f.depends = new([]*dependency) // a config_path cannot read one
	var all []*dependency
	isDeep := map[*file]bool{}
	for _, in := range f.merged() {
		isDeep[in.file] = in.strategy == deep
		for _, b := range in.body.BlocksOf("dependency") {
			i := slices.IndexFunc(all, func(d *dependency) bool { return d.label == label(b) })
			if i < 0 {
				i = len(all)
				all = append(all, &dependency{unit: f.unit, label: label(b)})
			}
			d := all[i]
			if b.Body.Attr("config_path") != nil {
				d.blocks = slices.DeleteFunc(d.blocks, func(old block) bool { return !isDeep[old.in] || in.file == f.autoinclude })
			}
			d.blocks = append(d.blocks, block{b, in.file})
		}
	}
	for _, d := range all {
		d.resolve()
	}
	*f.depends = all
	return all
}

// last returns the last block that sets an argument. Its Block is nil where none does.
func (d *dependency) last(name string) block {
	for _, b := range slices.Backward(d.blocks) {
		if b.Body.Attr(name) != nil {
			return b
		}
	}
	return block{}
}

// is reports whether an argument certainly has a value, and notes one that is not known.
func (d *dependency) is(name string, want cty.Value) bool {
	b := d.last(name)
	if b.Block == nil {
		return false
	}
	if v := b.argument(name); !v.IsKnown() {
		d.conditions = append(d.conditions, v)
		d.mayBeOff = true
	}
	return b.in.isSet(b.Body, name, want)
}

// resolve finds the targets, and gives each a data source.
func (d *dependency) resolve() {
	u := d.unit
	d.disabled = d.is("enabled", cty.False)
	d.skipped = d.is("skip_outputs", cty.True)
	at, found, exact := d.blocks[0].Range, []stackUnit{{}}, true
	if b := d.last("config_path"); b.Block != nil {
		e := b.Body.Expr("config_path")
		at = e.Range()
		found, d.isStack, exact = b.in.unitsAt(e, b.in.merger().dir())
		if !exact {
			d.conditions = append(d.conditions, b.in.value(e))
		}
	}
	for _, made := range found {
		t := &target{Dependency: Dependency{Dir: made.dir, Range: at, Possible: !exact}, of: d, name: made.name}
		if !d.isStack || t.name != "" {
			t.Source = addrs.Object{Kind: addrs.Data, Type: config.DependencyType, Name: u.sourceName(t.sourceLabel())}
		}
		d.targets = append(d.targets, t)
		u.sources = append(u.sources, t)
	}
}

// sourceName tells apart the dependencies with one label in several files.
func (u *Unit) sourceName(label string) string {
	name := label
	for n := 2; slices.ContainsFunc(u.sources, func(t *target) bool { return t.Source.Name == name }); n++ {
		name = fmt.Sprintf("%s_%d", label, n)
	}
	return name
}

// unitsAt returns the unit that a path names from a directory, or those of the stack. Of a path that
// is not known, it returns all units that fit. With none, it returns one without a directory.
func (f *file) unitsAt(e config.Expr, from string) (found []stackUnit, isStack, exact bool) {
	u := f.unit
	texts, exact := f.texts(e)
	add := func(name string) {
		dir := name
		if ext := path.Ext(name); ext == ".hcl" || ext == ".json" {
			dir = path.Dir(name)
		}
		if resolved, err := u.source.Resolve(dir); err == nil {
			dir = resolved
		}
		var made []stackUnit
		if !u.options.isListing && !isUnitFile(name) && dir != u.Dir {
			made = ask(u, question{"units of stack", dir}, func(r *Repository) []stackUnit { return r.unitsOfStack(dir) })
		}
		switch {
		case made != nil && exact:
			found = made
			isStack = true
		case made != nil:
			u.drop("dependency on a stack", e.Range(), f.value(e))
		case exact || dir != u.Dir && !slices.Contains(found, stackUnit{dir: dir}) && !u.options.isListing && u.isUnit(dir):
			found = append(found, stackUnit{dir: dir})
		}
	}
	for _, t := range texts {
		name, inside := u.join(from, t)
		switch {
		case inside && partial.Known(t):
			add(name)
		case t != partial.Hole:
			for _, name := range u.matches([]string{t + "/" + unitFile, t + "/" + jsonUnitFile}, from) {
				add(name)
			}
		}
	}
	if found == nil {
		found = []stackUnit{{}}
	}
	return found, isStack, exact
}

func (u *Unit) isUnit(dir string) bool {
	return ask(u, question{"is unit", dir}, func(r *Repository) bool { return r.Holds(dir) })
}

// dependencies returns the units that u reads or comes after, as far as it has
// been read: those of files that it only reads come with [Unit.Root].
func (u *Unit) dependencies() (all []Dependency) {
	u.main.dependencies()
	for _, t := range u.sources {
		d := t.Dependency
		if t.of.skipped {
			d.Source = addrs.Object{}
		}
		if !t.of.disabled {
			all = append(all, d)
		}
	}
	for _, in := range u.main.merged() {
		for _, b := range in.body.BlocksOf("dependencies") {
			for _, it := range in.items(in.required(b, "paths")) {
				found, _, exact := it.in.unitsAt(it.expr, u.Dir)
				for _, made := range found {
					if !slices.ContainsFunc(all, func(old Dependency) bool { return old.Dir == made.dir }) {
						all = append(all, Dependency{Dir: made.dir, Range: it.expr.Range(), Possible: !exact || it.conditions != nil})
					}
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
		case d.Possible:
		case !u.isUnit(d.Dir):
			u.report(config.Errorf("dependency-missing", d.Range, "There is no unit in %s", config.Rel(u.Dir, d.Dir)).
				Because("A dependency's path starts at the unit, and names a directory that holds %s.", unitFile).Unread())
		default:
			u.checkCircle(d)
		}
	}
}

func (u *Unit) checkCircle(d Dependency) {
	route := ask(u, question{"route to " + u.Dir, d.Dir}, func(r *Repository) []string { return r.route(d.Dir, u.Dir, map[string]bool{}) })
	if route == nil || d.Possible {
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
		if d.Possible {
			continue
		}
		if rest := r.route(d.Dir, to, seen); rest != nil {
			return append([]string{from}, rest...)
		}
	}
	return nil
}
