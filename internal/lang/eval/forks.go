package eval

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/partial"
)

// A fork is one evaluation of an expression in which an unknown picks among things in the source.
type fork struct {
	subject cty.Value
	among   Among
	// values returns those of the subject that pick something. Most forks are never asked.
	values func() []cty.Value
	at     hcl.Range
	// sure says that Terraform evaluates the expression whatever the unknowns are.
	sure bool
	// required says that the expression fails where nothing is picked, and nothing catches that.
	required bool
}

// Among says what an unknown picks among.
type Among int

// The things that are picked.
const (
	Branches Among = iota // of a condition
	Literals              // that it is compared with
	Keys                  // of a map
	Files                 // that fit a name
)

// meet records a fork, and reports whether its subject is taken to pick nothing.
func (f *frame) meet(k fork, e config.Expr) (picksNothing bool) {
	f.scope.ev.situated++
	k.at = e.Range()
	exists := f.object == nil || f.scope.surelyHas(f.object, f.key)
	k.sure = f.scope.certain && f.loops == 0 && exists
	k.required = k.among >= Keys && f.scope.ev.attempts == 0 && !hasFallback(e)
	return f.scope.ev.chooser.meet(k)
}

func hasFallback(e config.Expr) bool {
	call, isCall := e.(*hclsyntax.FunctionCallExpr)
	return isCall && (len(call.Args) == 3 || config.FunctionName(call) == "fileexists")
}

// branch returns a condition, or the value that is chosen for it.
func (f *frame) branch(condition cty.Value, e config.Expr) cty.Value {
	ev := f.scope.ev
	operator, operands := TermOf(condition).Operation()
	switch {
	case operator == "!":
		return ev.not(f.branch(operands[0], e))
	case operator == "&&" || operator == "||" || isComparison(operator, operands):
		return condition // its operands have forks
	case ev.attempts > 0 && !neverNull(condition):
		return condition // try has a third way, for what is no bool
	}
	k := fork{subject: condition, among: Branches, values: func() []cty.Value { return []cty.Value{cty.True, cty.False} }}
	f.meet(k, e)
	if chosen := ev.chooser.chosenFor(k).value; chosen != cty.NilVal {
		return chosen
	}
	return condition
}

func isComparison(operator string, operands []cty.Value) bool {
	return operator == "==" && isPlain(operands[0]) || operator == "contains" && isPlainList(operands[0])
}

// isPlain reports whether v is a string, a number or a bool that may be shown.
func isPlain(v cty.Value) bool { return v.Type().IsPrimitiveType() && Showable(v) && !v.IsNull() }

func isPlainList(v cty.Value) bool {
	isSequence := isIndexed(v.Type()) || v.Type().IsSetType()
	return isSequence && Showable(v) && !v.IsNull() && !slices.ContainsFunc(v.AsValueSlice(), func(v cty.Value) bool { return !isPlain(v) })
}

// isTakenToDiffer reports whether one of two operands is an unknown that is taken not to be the other.
func (f *frame) isTakenToDiffer(a, b cty.Value, e config.Expr) bool {
	if a.IsKnown() {
		a, b = b, a
	}
	return !a.IsKnown() && isPlain(b) && f.isNoneOf(a, []cty.Value{b}, e)
}

func (f *frame) isNoneOf(v cty.Value, literals []cty.Value, e config.Expr) bool {
	if len(Parts(v)) == 1 {
		return f.meet(fork{subject: v, among: Literals, values: func() []cty.Value { return literals }}, e)
	}
	return f.meet(textFork(v, Literals, func(pattern string) (string, []string) {
		var texts []string
		for _, literal := range literals {
			texts = append(texts, partial.Of(literal))
		}
		return pattern, texts
	}), e)
}

// isNoKey reports whether a key is unknown, and taken to be none of a known map's.
func (f *frame) isNoKey(collection, key cty.Value, e config.Expr) bool {
	if key.IsKnown() || !collection.IsKnown() || collection.IsNull() || !isMapping(collection.Type()) || Hidden(collection) {
		return false
	}
	return f.meet(textFork(key, Keys, func(pattern string) (_ string, keys []string) {
		plain, _ := collection.Unmark()
		for key := range plain.Elements() {
			keys = append(keys, key.AsString())
		}
		return pattern, keys
	}), e)
}

// pickingNothing answers a call whose unknown argument is taken to pick nothing.
func (f *frame) pickingNothing(name string, args []cty.Value, e config.Expr) (v cty.Value, ok bool, err error) {
	switch {
	case len(args) < 2 || args[1].IsKnown():
	case name == "contains" && isPlainList(args[0]) && f.isNoneOf(args[1], args[0].AsValueSlice(), e):
		return cty.False.WithMarks(marksOf(args[1])), true, nil
	case funcs.Lookup(name).Flow == funcs.LooksUp && f.isNoKey(args[0], args[1], e):
		if len(args) == 2 {
			return cty.NilVal, true, errMember
		}
		v = args[2].WithMarks(marksOf(args[1]))
		if ty := args[0].Type(); ty.IsMapType() {
			v, err = f.scope.ev.convert(v, config.Constraint{Type: ty.ElementType()})
		}
		return v, true, err
	}
	return cty.NilVal, false, nil
}

// isNoFile reports whether an unknown name is taken to be that of no file.
func (f *frame) isNoFile(name cty.Value, e config.Expr) bool {
	k, ok := fileFork(name, f.scope.ev.Files, func(name string) string { return f.scope.ev.Files.Clean(name) })
	return ok && f.meet(k, e)
}

// IsNoFile is for a [Context]'s own functions. It records that an unknown name picks among files,
// with options like a given one, and reports whether it is taken to pick none. Locate turns a name into the reader's.
func (c *Chooser) IsNoFile(name cty.Value, files *datafiles.Reader, locate func(string) string, like Option) bool {
	k, ok := fileFork(name, files, locate)
	k.at = like.Range
	k.required = like.Required
	return ok && c.meet(k)
}

// fileFork reports false where the name may well be that of a file outside the repository.
func fileFork(name cty.Value, files *datafiles.Reader, locate func(string) string) (fork, bool) {
	parts := Parts(name)
	if files == nil || len(parts) == 1 {
		return fork{}, false
	}
	hole, written := firstHole(name)
	isSegment := isWorkspace(hole) // which holds no slash
	if strings.HasPrefix(written, partial.Hole) && strings.Contains(written, "/") && !isSegment {
		return fork{}, false
	}
	return textFork(name, Files, func(string) (string, []string) {
		pattern := locate(written)
		before, _, _ := strings.Cut(pattern, partial.Hole)
		dir, _ := path.Split(before)
		glob := datafiles.Escape(dir) + "**"
		if isSegment && strings.Count(pattern, partial.Hole) == 1 {
			glob = partial.Fill(datafiles.Escape(pattern), "*")
		}
		names, err := files.Glob(glob)
		losesHole := strings.Count(pattern, partial.Hole) != strings.Count(written, partial.Hole)
		if err != nil || losesHole {
			return pattern, nil
		}
		return pattern, names
	}), true
}

func isWorkspace(v cty.Value) bool {
	t := TermOf(v)
	return t != nil && t.op == opNamed && t.name == "terraform.workspace"
}

// firstHole returns the first unknown part of a string, and the string as a partial text.
func firstHole(v cty.Value) (hole cty.Value, pattern string) {
	for _, part := range Parts(v) {
		pattern += partial.Of(part)
		if !part.IsKnown() && hole == cty.NilVal {
			hole = part
		}
	}
	return hole, pattern
}

// textFork is that of a string which picks among texts. Its subject is the string's first
// unknown part. List may respell the string's partial text, to suit those that it returns.
func textFork(v cty.Value, among Among, list func(pattern string) (string, []string)) fork {
	hole, written := firstHole(v)
	return fork{subject: hole, among: among, values: func() (values []cty.Value) {
		pattern, texts := list(written)
		for _, text := range texts {
			for _, filling := range partial.FirstFillings(pattern, text) {
				values = append(values, spellings(filling, hole)...)
			}
		}
		return values
	}}
}

// spellings returns the values of an unknown that give a text: "1" may have been a number.
func spellings(text string, of cty.Value) []cty.Value {
	values := []cty.Value{cty.StringVal(text)}
	if isWorkspace(of) || len(text) > 32 {
		return values
	}
	for _, ty := range []cty.Type{cty.Number, cty.Bool} {
		if other, err := funcs.Convert(values[0], ty); err == nil && partial.Of(other) == text {
			values = append(values, other)
		}
	}
	return values
}

// Survey evaluates all that a plan of the root would, so that [Evaluator.Choices] has them all.
func (ev *Evaluator) Survey() {
	for _, s := range ev.Scopes(nil) {
		for _, o := range s.tree.Module.Objects {
			switch {
			case o.Variable != nil || o.Value != nil:
				s.value(o)
			case o.Kind == addrs.Resource || o.Kind == addrs.Data || o.Kind == addrs.Provider || o.Call != nil:
				for _, in := range s.InstancesOf(o) {
					in.Arguments()
				}
			}
		}
	}
}
