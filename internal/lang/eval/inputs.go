package eval

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/text"
)

// An Input is a --var, or with File a --var-file.
type Input struct {
	Name, Value string
	File        string // from the root module's directory
}

// A Given is the value that a root variable was given.
type Given struct {
	Expr  config.Expr
	Value cty.Value // where Expr is nil; it may hold terms
	// Unknown, if set, takes the place of Value. It gives one that is unknown, not sensitive and costly to make.
	Unknown func() cty.Value
	// Private says that it came from outside the repository, and is never shown.
	Private bool
	From    string    // such as "--var"
	Range   hcl.Range // zero unless from a file
}

// ReadInputs gathers the values of root variables in Terraform's order: the
// environment, the tfvars files beside the root module, then inputs. It fails
// only on a limit, or on an input file that cannot be read.
func ReadInputs(source config.Source, root *config.Module, environ []string, inputs []Input) (map[string]Given, []config.Diagnostic, error) {
	r := inputReader{source: source, root: root, given: map[string]Given{}}
	for _, entry := range environ {
		variable, value, _ := strings.Cut(entry, "=")
		if name, ok := strings.CutPrefix(variable, "TF_VAR_"); ok && r.variable(name) != nil {
			r.text(name, value, variable)
		}
	}
	for _, name := range AutomaticFiles(source, root.Dir) {
		err := r.file(name)
		if _, overLimit := errors.AsType[*config.LimitError](err); overLimit {
			return nil, nil, err
		} else if err != nil {
			r.diagnostics = append(r.diagnostics, config.Unreadable(name, err))
		}
	}
	for _, input := range inputs {
		if input.File == "" {
			r.text(input.Name, input.Value, "--var")
			continue
		}
		name, err := source.Join(root.Dir, input.File)
		if err == nil {
			err = r.file(name)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("reading the variables in %s: %w", input.File, err)
		}
	}
	return r.given, r.diagnostics, nil
}

// ReadVarFiles returns the values that some files give, the later winning.
func ReadVarFiles(source config.Source, root *config.Module, names []string) (map[string]Given, []config.Diagnostic) {
	r := inputReader{source: source, root: root, given: map[string]Given{}}
	for _, name := range names {
		if err := r.file(name); err != nil {
			r.diagnostics = append(r.diagnostics, config.Unreadable(name, err))
		}
	}
	return r.given, r.diagnostics
}

// AutomaticFiles returns the tfvars files that Terraform reads unasked, in its order.
func AutomaticFiles(source config.Source, dir string) []string {
	entries, _ := fs.ReadDir(source.FS, dir)
	var names []string
	for _, e := range entries {
		if !e.IsDir() {
			names = append(names, path.Join(dir, e.Name()))
		}
	}
	return Automatic(names)
}

// Automatic is [AutomaticFiles] among the sorted files of a directory.
func Automatic(names []string) []string {
	var fixed, auto []string
	for _, name := range names {
		switch stem := strings.TrimSuffix(path.Base(name), ".json"); {
		case stem == "terraform.tfvars":
			fixed = append(fixed, name)
		case strings.HasSuffix(stem, ".auto.tfvars"):
			auto = append(auto, name)
		}
	}
	return append(fixed, auto...)
}

type inputReader struct {
	source      config.Source
	root        *config.Module
	given       map[string]Given
	diagnostics []config.Diagnostic
}

func (r *inputReader) variable(name string) *config.Object {
	return r.root.Lookup(config.Name{Kind: addrs.Variable, Name: name})
}

// text is literal for a primitive or omitted type, and an expression otherwise.
func (r *inputReader) text(name, value, from string) {
	var e config.Expr = &hclsyntax.LiteralValueExpr{Val: cty.StringVal(value)}
	if o := r.variable(name); o != nil && o.Variable.TypeExpr != nil && !o.Constraint().Type.IsPrimitiveType() {
		if parsed, err := config.ParseExpr(value, "", hcl.InitialPos); err == nil {
			e = parsed
		} else {
			e = &hclsyntax.FunctionCallExpr{} // never a valid value
		}
	}
	r.set(name, Given{Expr: e, From: from, Private: true})
}

func (r *inputReader) file(name string) error {
	body, diagnostics, err := r.source.ReadValues(name)
	r.diagnostics = append(r.diagnostics, diagnostics...)
	for _, a := range body.Attrs {
		r.set(a.Name, Given{Expr: a.Expr, From: path.Base(name), Range: a.Range})
	}
	for _, b := range body.Blocks {
		r.diagnostics = append(r.diagnostics, config.Errorf("invalid-value", b.Range, "A block in a file of variables").
			Because("Give each variable a value as NAME = VALUE."))
	}
	return err
}

func (r *inputReader) set(name string, given Given) {
	if r.variable(name) != nil {
		r.given[name] = given
	} else if !r.root.MayHide(name) {
		d := config.Errorf("undeclared-input", given.Range, "%s sets %q, which the root module does not declare", given.From, name).
			Because("The value is ignored.%s", text.DidYouMean(name, r.root.Names(addrs.Variable)))
		d.Warning = given.Range.Filename != ""
		r.diagnostics = append(r.diagnostics, d)
	}
}

// CheckInputs reports the given values that do not fit their variables, which
// then count as unknown.
func (ev *Evaluator) CheckInputs() (diagnostics []config.Diagnostic) {
	for _, name := range slices.Sorted(maps.Keys(ev.Given)) {
		given, o := ev.Given[name], ev.Root.tree.Module.Lookup(config.Name{Kind: addrs.Variable, Name: name})
		if given.Unknown != nil {
			continue
		}
		invalid := given.Expr != nil && config.Contains(given.Expr, func(e config.Expr) bool { _, is := e.(*hclsyntax.FunctionCallExpr); return is })
		ev.within(o.Range, nil, func() (cty.Value, error) {
			_, err := ev.Root.variable(o)
			invalid = invalid || errors.Is(err, errFailed)
			return cty.True, err
		})
		if invalid {
			diagnostics = append(diagnostics, config.Errorf("invalid-value", given.Range, "Invalid value for %s in %s", o.Name, given.From).
				Because("It needs a literal of type %s.", typeexpr.TypeString(o.Constraint().Type)))
		}
	}
	return diagnostics
}
