package terragrunt

import (
	"maps"
	"path"
	"slices"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo"
)

// IsEntry reports whether a file of that base name may define units.
func IsEntry(name string) bool { return isUnitFile(name) || name == stackFile }

// Found is what some Terragrunt files define.
type Found struct {
	Units []string // sorted
	// Shared holds the directories that serve units, and so are no roots of their
	// own: their sources, and those of the files that they include or copy.
	Shared map[string]bool
	// Errors holds those that may hide a unit, a source or a dependency, by the
	// directory of the unit or the stack that has them.
	Errors map[string][]config.Diagnostic
}

// An outline is what is known of a unit without its module or its inputs.
type outline struct {
	exists       bool
	source       string // its module's directory, where that is certain and at hand
	dependencies []Dependency
	shared       []string // the directories that are no units on its account
	copied       []string // those from which it generates files
	diagnostics  []config.Diagnostic
}

func (r *Repository) outline(dir string) outline {
	return r.outlines.Get(dir, func() outline {
		if !r.Holds(dir) {
			return outline{}
		}
		u := r.Read(dir, Options{EnvVars: r.envVars(dir), isOutline: true})
		o := outline{exists: true, dependencies: u.dependencies()}
		source := u.moduleSource()
		o.shared = []string{source.dir}
		if !source.assumed {
			o.source = source.dir
		}
		for _, in := range u.main.includes {
			if isUnitFile(in.stored) {
				o.shared = append(o.shared, path.Dir(in.stored))
			}
		}
		for _, b := range u.main.blocks("generate") {
			for _, name := range b.in.mayCopy(b.Body.Expr("contents")) {
				if config.IsConfigFile(path.Base(name)) {
					o.copied = append(o.copied, path.Dir(name))
				}
			}
		}
		o.shared = slices.DeleteFunc(o.shared, func(shared string) bool { return shared == dir })
		o.diagnostics = u.diagnostics
		return o
	})
}

// Find returns the units that files define, each of which satisfies [IsEntry].
func (r *Repository) Find(files []string) Found {
	found := Found{Shared: map[string]bool{}, Errors: map[string][]config.Diagnostic{}}
	dirs := r.unitDirs(files, &found)
	included := map[string]bool{}
	for _, o := range repo.InParallel(dirs, r.outline) {
		for _, shared := range o.shared {
			included[shared] = true
		}
	}
	for _, dir := range dirs {
		if !found.Shared[dir] && !included[dir] {
			found.Units = append(found.Units, dir)
		}
	}
	maps.Copy(found.Shared, included)
	for _, dir := range found.Units {
		for _, from := range r.outline(dir).copied {
			found.Shared[from] = true
		}
		u := r.newUnit(dir, listing)
		for _, d := range r.outline(dir).dependencies {
			u.checkCircle(d)
		}
		found.note(dir, slices.Concat(r.outline(dir).diagnostics, u.diagnostics))
	}
	return found
}

func (f Found) note(dir string, diagnostics []config.Diagnostic) {
	for _, d := range diagnostics {
		if isError(d) {
			f.Errors[dir] = append(f.Errors[dir], d)
		}
	}
}

// unitDirs returns where files would have units, and notes what stacks copy.
func (r *Repository) unitDirs(files []string, found *Found) (dirs []string) {
	stacks, units := map[string]*Unit{}, map[string][]string{}
	for _, name := range files {
		dir := path.Dir(name)
		if isUnitFile(name) {
			dirs = append(dirs, dir)
			continue
		}
		u := r.newUnit(dir, listing)
		stacks[dir] = u
		for _, made := range u.stackUnits(u.openStack(dir, u.valuesBeside(dir)), nil, maxStackDepth) {
			units[dir] = append(units[dir], made.dir)
		}
		for _, c := range u.copies {
			found.Shared[c.from] = found.Shared[c.from] || c.from != dir
		}
	}
	for _, name := range files {
		if dir := path.Dir(name); path.Base(name) == stackFile && !found.Shared[dir] {
			dirs = append(dirs, units[dir]...)
			found.note(dir, stacks[dir].diagnostics)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
