package terragrunt

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/partial"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// Terragrunt's own functions that read a file.
const (
	readConfig = "read_terragrunt_config"
	readVars   = "read_tfvars_file"
	decrypt    = "sops_decrypt_file"
)

func readsFile(function string) bool {
	return function == readConfig || function == readVars || function == decrypt || funcs.Lookup(function).ReadsFile()
}

// start returns the directory from which a function's paths start.
func (f *file) start(function string) string {
	if funcs.Lookup(function).ReadsFile() {
		return path.Dir(f.name)
	}
	return f.dir()
}

// read evaluates a function whose first argument names a file.
func (s scope) read(function string, args []cty.Value) (cty.Value, error) {
	if len(args) == 0 {
		return cty.NilVal, errArguments(function)
	}
	u := s.unit
	written, known := text(args[0])
	if !known && function != "fileset" && s.namesNoFile(function, args) {
		return eval.Derived(function, args...), nil // it may be one that is not committed
	} else if !known {
		names := s.mayRead(function)
		s.noteOpened(function, names...)
		return u.picked(function, args, names), nil
	}
	name, inside := u.join(s.start(function), written)
	if !inside || function != readConfig && !config.Within(u.boundary, name) {
		return s.unknownCall(unknowns.File, "a file outside the repository", function, args...), nil
	}
	s.noteOpened(function, name)
	switch shown := config.Rel(u.Dir, name); {
	case u.exists(name) || function == "fileexists" || function == "fileset":
	case function == readConfig && len(args) == 2:
		return args[1], nil
	default:
		return s.missing(function, shown, args, fmt.Errorf("there is no %s", shown))
	}
	switch function {
	case readConfig:
		return u.readConfiguration(u.configurationAt(name)).object(), nil
	case readVars:
		return apply(&eval.Context{}, "jsonencode", u.readValues(name).arguments())
	case decrypt:
		return s.unknownCall(unknowns.Command, function, function, args[0], u.digest(name)), nil
	}
	from := path.Dir(s.stored)
	args = slices.Concat([]cty.Value{cty.StringVal(config.Rel(from, u.stored(name)))}, args[1:])
	noteMoment := func(called string, _ []cty.Value) (cty.Value, bool, error) { // in a template
		if funcs.Lookup(called).Needs == funcs.Moment {
			u.options.inquiry.noteMoment()
		}
		return cty.NilVal, false, nil
	}
	return apply(&eval.Context{Files: u.reader(from), Function: noteMoment}, function, args...)
}

// readValues returns a file of literal arguments, whose errors are the unit's.
func (u *Unit) readValues(name string) *file {
	f := u.peek(name, nil, u.parseValues)
	for _, d := range f.unread {
		u.report(d)
	}
	return f
}

// arguments returns the values in a file of literal arguments.
func (f *file) arguments() cty.Value {
	all := map[string]cty.Value{}
	for _, a := range f.body.Attrs {
		v, err := (&eval.Context{}).Evaluate(a.Expr)
		if err != nil {
			v = f.failed()
			f.unit.report(config.Errorf("invalid-value", a.Range, "Invalid value for %s", a.Name).Because("It needs a literal.").Unread())
		}
		all[a.Name] = v
	}
	return cty.ObjectVal(all)
}

// mayRead returns the files that the calls of a function may read by a name
// that is not known.
func (f *file) mayRead(function string) (names []string) {
	if f.entered[function] {
		return nil // a name is made from another call's result
	}
	f.entered[function] = true
	defer delete(f.entered, function)
	eachExpr(f.body, func(e config.Expr) {
		if c, ok := e.(*hclsyntax.FunctionCallExpr); ok && c.Name == function && len(c.Args) > 0 {
			names = append(names, f.mayName(c)...)
		}
	})
	return names
}

// mayName returns the files that fit those arguments of a call which name one, and are not known.
func (f *file) mayName(c *hclsyntax.FunctionCallExpr) (names []string) {
	args := c.Args
	if readsFile(c.Name) {
		args = args[:1]
	}
	for _, arg := range args {
		texts, exact := f.texts(arg)
		if exact {
			continue
		}
		dir := f.start(c.Name)
		if c.Name == markGlob || c.Name == "fileset" {
			// Any file under the known start may match.
			for _, t := range texts {
				if start := t[:max(strings.IndexAny(t, "*?[{"+partial.Holes), 0)]; start != "" {
					names = append(names, f.unit.matches([]string{start + partial.Hole}, dir)...)
				}
			}
			continue
		}
		names = append(names, f.unit.matches(texts, dir)...)
		if readsFile(c.Name) && c.Name != readConfig && slices.Equal(texts, []string{partial.Hole}) {
			names = append(names, f.unit.dataFilesIn(dir)...)
		}
	}
	return names
}

// dataFilesIn returns the files in a directory that are not configuration or documents.
func (u *Unit) dataFilesIn(dir string) []string {
	names, _ := u.glob(path.Join(datafiles.Escape(dir), "*")) // what cannot be listed is no match
	return slices.DeleteFunc(names, func(name string) bool {
		base := path.Base(name)
		return config.IsConfigFile(base) || IsEntry(base) || path.Ext(base) == ".hcl" || path.Ext(base) == ".md"
	})
}

// digest returns a value that differs where the content of some files does, to
// tell apart what is made from them without being known.
func (u *Unit) digest(names ...string) cty.Value {
	sum := sha256.New()
	for _, name := range names {
		data, _ := u.reader(".").Read(u.stored(name)) // one that cannot be read counts as empty
		fmt.Fprintf(sum, "%q %d %s", path.Base(name), len(data), data)
	}
	return cty.StringVal(fmt.Sprintf("content %.6x", sum.Sum(nil)))
}
