package terragrunt

import (
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
)

// An include is an include block and its file.
type include struct {
	*file
	label    string
	exposed  bool
	strategy string
}

// The values of merge_strategy.
const (
	shallow = "shallow"
	deep    = "deep"
	noMerge = "no_merge"

	deepMapOnly = "deep_map_only" // of mocks
)

func (f *file) readIncludes() {
	if f.includes != nil {
		return
	}
	f.includes = []include{}
	for _, b := range f.body.BlocksOf("include") {
		included := f.included(b)
		if included == nil {
			continue
		}
		in := include{file: included, label: label(b), strategy: shallow, exposed: f.isSet(b.Body, "expose", cty.True)}
		if e := b.Body.Expr("merge_strategy"); e != nil {
			in.strategy, _ = text(f.value(e))
			if !slices.Contains([]string{shallow, deep, noMerge}, in.strategy) {
				f.unit.report(invalid(e.Range(), "Invalid merge_strategy").Because(`It is "shallow", "deep" or "no_merge".`))
			}
		}
		f.includes = append(f.includes, in)
	}
}

// included returns the file of an include block, or nil with a diagnostic.
func (f *file) included(b *config.Block) *file {
	u, e := f.unit, f.required(b, "path")
	if e == nil {
		return nil
	}
	missing := config.Errorf("include-missing", e.Range(), "Cannot find the included file").Unread()
	v, err := f.evaluate(e)
	written, known := text(v)
	switch {
	case err != nil:
		u.report(missing.Because("%s", explain(err, e).Detail))
		return nil
	case !known:
		u.report(missing.Because("Its path depends on an unknown value. Set what get_env reads under env_vars in the settings."))
		return nil
	}
	name, inside := u.join(f.dir(), written)
	switch {
	case !inside:
		u.report(missing.Because("It lies outside the repository."))
		return nil
	case !u.exists(name):
		u.read[name] = true
		u.report(missing.Because("There is no %s.", config.Rel(f.dir(), name)))
		return nil
	}
	included := u.open(name, f)
	if nested := included.body.BlocksOf("include"); len(nested) > 0 {
		u.report(invalid(nested[0].Range, "An included file cannot include another").
			Because("Terragrunt allows one level. Include both files in the unit, or use read_terragrunt_config."))
	}
	return included
}

// merged returns the files whose blocks count for f, the weakest first.
func (f *file) merged() []include {
	all := slices.DeleteFunc(slices.Clone(f.includes), func(in include) bool { return in.strategy == noMerge })
	all = append(all, include{file: f})
	if f.autoinclude != nil {
		all = append(all, include{file: f.autoinclude})
	}
	return all
}

// includeDir returns the directory of the included file that a function means:
// the one that calls it, the one with a label, or the only one.
func (f *file) includeDir(labels []string) (string, bool) {
	switch {
	case f.includer != nil:
		return path.Dir(f.name), true
	case len(f.includes) == 0:
		return f.dir(), true
	}
	for _, in := range f.includes {
		if len(f.includes) == 1 || slices.Contains(labels, in.label) {
			return path.Dir(in.name), true
		}
	}
	return "", false
}

// exposed returns the file that include.NAME gives. The unlabelled form has the name "".
func (f *file) exposed(name string) *file {
	for _, in := range f.includes {
		if in.exposed && in.label == name {
			return in.file
		}
	}
	return nil
}

// readConfiguration returns the file that read_terragrunt_config gives for a path.
func (u *Unit) readConfiguration(name string) *file {
	f := u.open(name, nil)
	f.readIncludes()
	return f
}

// configurationAt returns the file that a path means: itself, or a directory's unit.
func (u *Unit) configurationAt(name string) string {
	if inside := u.unitFileIn(name); u.exists(inside) {
		return inside
	}
	return name
}
