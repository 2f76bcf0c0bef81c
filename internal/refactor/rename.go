package refactor

import (
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/text"
)

// A renaming gives an object another name.
type renaming struct {
	*workspace
	home     *module
	old, new config.Name
	// homes holds the home, and the modules that share with it a file which names the object.
	homes []*module
}

// reservedVariables holds the names that a module block keeps for itself.
var reservedVariables = []string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals", "provider"}

func (r *renaming) summary() string {
	if dirs := r.workDirs(); len(dirs) > 1 {
		return fmt.Sprintf("Rename %s to %s, in %s that share a file which names it.", r.old, r.new, text.Count(len(dirs), "module"))
	}
	return fmt.Sprintf("Rename %s to %s.", r.old, r.new)
}

func (r *renaming) plainer(*workspace) refactoring { return nil }

func (r *renaming) relocation() relocation { return relocation{r.homes, r.old, r.new.In(nil)} }

func (r *renaming) expected() expectation {
	return expectation{relocations: []relocation{r.relocation()}}
}

func (r *renaming) edit() error {
	r.homes = r.sharing()
	if err := r.checkName(); err != nil {
		return err
	}
	for _, m := range r.homes {
		r.refuseUnread(m, r.old.Name)
		r.renameDeclarations(m)
		r.renameUses(m, r.argumentsIn(m), r.old)
		r.renameGenerated(m)
	}
	r.renameInTests()
	switch r.old.Kind {
	case addrs.Variable:
		r.renameArguments()
		r.renameValues()
	case addrs.Output:
		r.renameOutputReads()
	case addrs.Resource, addrs.Data, addrs.ModuleCall:
		r.relocate(r.relocation())
	}
	if r.old.Kind == addrs.ModuleCall {
		r.noteInit()
	}
	r.noteMentions(r.relocation())
	return nil
}

func (r *renaming) checkName() error {
	if r.new.Kind == addrs.Variable && slices.Contains(reservedVariables, r.new.Name) {
		return fmt.Errorf("%s is reserved: a module block has an argument of that name", r.new)
	}
	for _, m := range r.homes {
		taken := r.declarations(m, r.new)
		switch {
		case len(taken) > 0 && r.new.Kind == addrs.ModuleCall && r.new != r.old:
			return fmt.Errorf("%s is taken, at %s; to move into that module, give %s.%s", r.new, placeOf(taken[0].Range), r.new, r.old)
		case len(taken) > 0:
			return fmt.Errorf("%s is taken, at %s", r.new, placeOf(taken[0].Range))
		}
	}
	return r.reclaim(r.relocation())
}

// sharing returns the modules that must all take the new name.
func (r *renaming) sharing() []*module {
	modules, joined := []*module{r.home}, map[string]bool{}
	for i := 0; i < len(modules); i++ {
		for _, file := range r.filesNaming(modules[i]) {
			if joined[file] {
				continue
			}
			joined[file] = true
			for _, other := range r.modules {
				if !slices.Contains(modules, other) && other.holds(file) && slices.Contains(r.filesNaming(other), file) {
					modules = append(modules, other)
				}
			}
		}
	}
	return modules
}

func (m *module) holds(file string) bool {
	return slices.Contains(m.files, file) || m.unit != nil && slices.Contains(m.unit.Files, file)
}

// filesNaming returns the files in which a module declares or reads the object.
func (r *renaming) filesNaming(m *module) (files []string) {
	for _, file := range m.files {
		body := r.body(file)
		if len(declarationsOf(body, r.old)) > 0 || len(usesOf(m, slices.Collect(argumentsOf(body)), r.old)) > 0 {
			files = append(files, file)
		}
	}
	for _, at := range r.generatedUses(m, r.old) {
		files = append(files, at.Filename)
	}
	return files
}

func usesOf(m *module, arguments []argument, name config.Name) (uses []config.Use) {
	for _, a := range arguments {
		for _, use := range a.uses(m.Module) {
			if use.Root == config.Declared && use.Name == name {
				uses = append(uses, use)
			}
		}
	}
	return uses
}

// refuseUnread makes an obstacle of each file of a module that cannot be parsed, if one may hold a word.
func (w *workspace) refuseUnread(m *module, word string) {
	for _, d := range m.Diagnostics {
		if roots.IsUnparsed(d) && m.MayHide(word) {
			w.refuse(d.Range, "Mend that first: the file may name "+word+".", "%s", d.Summary)
		}
	}
}

func (r *renaming) renameDeclarations(m *module) {
	for _, b := range r.declarations(m, r.old) {
		if r.old.Kind == addrs.Local {
			r.renameKey(b.Body.Attr(r.old.Name).Range, r.old.Name, r.new.Name)
		} else {
			r.renameLabel(b.Range, r.old.Name, r.new.Name)
		}
	}
}

func (r *renaming) renameUses(m *module, arguments []argument, name config.Name) {
	for _, use := range usesOf(m, arguments, name) {
		r.renameStep(nameStep(use), r.old.Name, r.new.Name)
	}
}

// generatedUses returns the lines from which a unit generates a reference to an object.
func (w *workspace) generatedUses(m *module, name config.Name) (lines []hcl.Range) {
	if m.unit == nil {
		return nil
	}
	for _, o := range m.Objects {
		if o.Kind == addrs.File {
			continue
		}
		for _, use := range m.Uses(o) {
			if use.Name == name && !slices.Contains(m.files, w.real(use.Range.Filename)) {
				lines = append(lines, use.Range)
			}
		}
	}
	return lines
}

// renameGenerated goes by the line, since offsets in generated code are not those of the file that generates it.
func (r *renaming) renameGenerated(m *module) {
	for _, at := range r.generatedUses(m, r.old) {
		f := r.file(at.Filename)
		start := 0
		for range at.Start.Line - 1 {
			start = f.lineEndAfter(start)
		}
		for _, found := range asWord(regexp.QuoteMeta(r.old.String())).FindAllStringSubmatchIndex(f.text[start:f.lineEndAfter(start)], -1) {
			end := start + found[3]
			f.replace(end-len(r.old.Name), end, r.new.Name)
		}
	}
}

// asWord returns an expression whose first group is a pattern, where that is no part of a longer name.
func asWord(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:^|[^\w-])(` + pattern + `)(?:$|[^\w-])`)
}

// renameArguments renames a variable in the calls of its module.
func (r *renaming) renameArguments() {
	r.refuseUnreadCallers()
	for _, c := range r.callsOf(r.homes...) {
		for _, b := range r.declarations(c.in, c.Name) {
			for a := range argumentsOf(b.Body) {
				if a.Name == r.old.Name && (len(a.blocks) == 0 || a.isIn("_")) {
					r.renameKey(a.Range, r.old.Name, r.new.Name)
				}
			}
		}
	}
}

// refuseUnreadCallers is refuseUnread for the modules that call, or may call, those of the renaming.
func (r *renaming) refuseUnreadCallers() {
	calls := r.callsOf(r.homes...)
	for _, m := range r.modules {
		if m.MayHide(path.Base(r.home.WorkDir())+`"`) || slices.ContainsFunc(calls, func(c declaration) bool { return c.in == m }) {
			r.refuseUnread(m, r.old.Name)
		}
	}
}

// workDirs returns the directories of the modules.
func (r *renaming) workDirs() (dirs []string) {
	for _, m := range r.homes {
		if !slices.Contains(dirs, m.WorkDir()) {
			dirs = append(dirs, m.WorkDir())
		}
	}
	return dirs
}
