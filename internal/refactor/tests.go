package refactor

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// A test is a file that `tofu test` or `terraform query` reads. No plan proves an edit to one.
type test struct {
	name  string
	body  config.Body
	owner *module
	// subjects holds the module that each run block tests, where that is one of the repository's.
	subjects map[*config.Block]*module
	isUnread bool
}

var testFile = regexp.MustCompile(`\.(tftest|tofutest|tfmock|tfquery)\.(hcl|json)$`)

func (w *workspace) findTests() (tests []*test) {
	for _, name := range w.names {
		if !testFile.MatchString(name) {
			continue
		}
		f, err := w.layout.File(name)
		t := &test{name: name, body: f.Body, owner: w.ownerOf(name), subjects: map[*config.Block]*module{}}
		if t.isUnread = err != nil || len(f.Diagnostics) > 0 || path.Ext(name) == ".json"; t.isUnread {
			t.body = config.Body{}
		}
		if t.owner != nil && path.Base(t.owner.Dir) == "tests" && w.ownerOf(t.owner.Dir) != nil {
			t.owner = w.ownerOf(t.owner.Dir) // configuration beside the tests is a module that they call
		}
		if t.owner == nil {
			continue
		}
		for _, run := range t.body.BlocksOf("run") {
			t.subjects[run] = t.owner
			for _, other := range run.Body.BlocksOf("module") {
				source, _ := config.String(other.Body.Expr("source"))
				t.subjects[run] = w.moduleAt(t.owner, source)
			}
		}
		tests = append(tests, t)
	}
	return tests
}

// all returns the modules that the file tests.
func (t *test) all() (modules []*module) {
	if len(t.subjects) == 0 {
		return []*module{t.owner}
	}
	for _, run := range t.body.BlocksOf("run") {
		if m := t.subjects[run]; m != nil && !slices.Contains(modules, m) {
			modules = append(modules, m)
		}
	}
	return modules
}

// subjectsOf returns the modules whose names an argument uses: its run's, or else those of all runs.
func (t *test) subjectsOf(a argument) []*module {
	if len(a.blocks) == 0 || a.blocks[0].Type != "run" {
		return t.all()
	}
	if m := t.subjects[a.blocks[0]]; m != nil {
		return []*module{m}
	}
	return nil
}

// refuseUnreadTests makes an obstacle of each test of some modules that may hold a word, and cannot be edited.
func (w *workspace) refuseUnreadTests(modules []*module, word string) {
	for _, t := range w.tests {
		if !t.isUnread || !slices.Contains(modules, t.owner) || !asWord(regexp.QuoteMeta(word)).MatchString(w.file(t.name).text) {
			continue
		}
		if strings.HasSuffix(t.name, ".json") {
			w.refuse(config.StartOf(t.name), "Write it in native syntax, or move it aside and edit it by hand.", "A test in JSON syntax names %s", word)
		} else {
			w.refuse(config.StartOf(t.name), "Mend it first.", "A test that cannot be parsed names %s", word)
		}
	}
}

func (r *renaming) isHome(m *module) bool { return slices.Contains(r.homes, m) }

// renameInTests renames the references in the tests of the object's own module.
func (r *renaming) renameInTests() {
	r.refuseUnreadTests(r.homes, r.old.Name)
	name := r.old
	if name.Kind == addrs.Output || name.Kind == addrs.Check {
		name = config.Name{Kind: addrs.Resource, Type: string(name.Kind), Name: name.Name} // only a test can refer to one
	}
	for _, t := range r.tests {
		if !slices.ContainsFunc(t.all(), r.isHome) {
			continue
		}
		for a := range argumentsOf(t.body) {
			// A run's variables are made from the file's, whichever module it tests.
			readsFile := r.old.Kind == addrs.Variable && a.isIn("variables")
			if readsFile || slices.ContainsFunc(t.subjectsOf(a), r.isHome) {
				r.renameUses(t.owner, []argument{a}, name)
			}
		}
		if r.old.Kind == addrs.Variable {
			r.renameTestValues(t)
		}
	}
}

func (r *renaming) renameTestValues(t *test) {
	for _, b := range declarationsOf(t.body, r.old) {
		r.renameLabel(b.Range, r.old.Name, r.new.Name)
	}
	for a := range argumentsOf(t.body) {
		subjects := t.subjectsOf(a)
		if a.Name != r.old.Name || !a.isIn("variables") || !slices.ContainsFunc(subjects, r.isHome) {
			continue
		}
		r.renameValue(a.Range, slices.ContainsFunc(subjects, func(m *module) bool { return !r.isHome(m) && m.Lookup(r.old) != nil }))
	}
}

// renameOutputInTests renames an output in run.NAME, in the tests of callers, and in override_module blocks.
func (r *renaming) renameOutputInTests(origins map[*module]map[config.Name]routes) {
	for _, t := range r.tests {
		for a := range argumentsOf(t.body) {
			for _, m := range t.subjectsOf(a) {
				f := r.flowIn(m, map[config.Name]routes{})
				for name, found := range origins[m] {
					f.origins[name] = found
				}
				for run, subject := range t.subjects {
					if r.isHome(subject) && len(run.Labels) == 1 {
						f.origins[config.Name{Kind: addrs.Resource, Type: "run", Name: run.Labels[0]}] = routes{{}}
					}
				}
				f.value(a.Expr, scope{})
				r.renameOverridden(m, a)
			}
		}
	}
}

func (r *renaming) renameOverridden(m *module, a argument) {
	if a.Name != "outputs" || !a.isIn("override_module") {
		return
	}
	for _, p := range r.partsOf(m, a.blocks[len(a.blocks)-1].Body.Expr("target")) {
		if p.last && r.isHome(r.callee(p.in, p.in.Lookup(p.name))) {
			for _, item := range itemsNamed(m.Module, a.Expr, r.old.Name) {
				r.renameKey(item, r.old.Name, r.new.Name)
			}
		}
	}
}
