package eval

import (
	"cmp"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/text"
)

// A frame is the place where an expression is evaluated: a module's instance,
// perhaps an instance of a block in it, and the names bound so far.
type frame struct {
	scope  *Scope
	object *config.Object
	key    addrs.InstanceKey
	member *cty.Value // if set, it is each.key and each.value

	outer *frame
	name  string
	bound cty.Value
	// templates counts the templates that this is inside; they see only bound names.
	templates int
	// loops counts the loops over unknown collections that this is inside.
	loops int
}

// module returns nil in a [Context].
func (f *frame) module() *config.Module {
	if f.scope.tree == nil {
		return nil
	}
	return f.scope.tree.Module
}

// splatItem is the name under which a splat binds its item.
const splatItem = "*"

func (f *frame) binding(name string, value cty.Value) *frame {
	inner := *f
	inner.outer, inner.name, inner.bound = f, name, value
	return &inner
}

func (f *frame) lookup(name string) (cty.Value, bool) {
	for ; f.outer != nil; f = f.outer {
		if f.name == name {
			return f.bound, true
		}
	}
	return cty.NilVal, false
}

func (f *frame) traversal(e *hclsyntax.ScopeTraversalExpr) (cty.Value, error) {
	root, rest, err := f.root(e.Traversal)
	if err != nil {
		return root, err
	}
	return f.scope.ev.traverse(root, rest)
}

// root returns the value that a traversal starts from, and its remaining steps.
func (f *frame) root(t hcl.Traversal) (cty.Value, hcl.Traversal, error) {
	v, found := f.lookup(t.RootName())
	switch c := f.scope.ev.context; {
	case found || f.templates > 0:
	case c == nil:
		ref := f.scope.tree.Module.Reference(t)
		return f.reference(ref), ref.Rest, nil
	case c.Variable != nil:
		v, found = c.Variable(t.RootName())
	}
	if !found {
		return cty.StringVal(t.RootName()), t[1:], rejection("nothing is named " + strconv.Quote(t.RootName()) + " here")
	}
	return v, t[1:], nil
}

func (f *frame) reference(ref config.Reference) cty.Value {
	s := f.scope
	switch {
	case ref.Root == config.Declared:
		if o := s.tree.Module.Lookup(ref.Name); o != nil {
			return s.value(o)
		}
		return s.ev.undeclared(ref.Name.String())
	case ref.Root == config.Count && f.key != nil && f.object.Count != nil:
		return s.element(f.object, f.key).key
	case ref.Root == config.Each && f.member != nil:
		return *f.member
	case ref.Root == config.Each && f.key != nil && f.object.Count == nil && ref.Attr == "key":
		return s.element(f.object, f.key).key
	case ref.Root == config.Each && f.key != nil && f.object.Count == nil:
		return s.element(f.object, f.key).value
	case ref.Root == config.Path && ref.Attr == "module":
		return cty.StringVal(s.tree.Path())
	case ref.Root == config.Path && ref.Attr == "root":
		return cty.StringVal(".")
	case ref.Root == config.Path:
		return s.ev.abs(".")
	case ref.Root == config.Terraform && ref.Attr == "workspace" && !s.ev.UnknownWorkspace:
		return cty.StringVal(s.ev.Workspace)
	case ref.Root == config.Terraform && ref.Attr == "workspace":
		return retyped(s.ev.namedIn(cmp.Or(s.ev.Taker, s.ev.Name), "terraform.workspace", unknowns.OfWorkspace(hcl.Range{})), cty.String)
	case ref.Root == config.Terraform && ref.Attr == "applying":
		return s.ev.undeclared("terraform.applying").Mark(funcs.Ephemeral)
	case ref.Root == config.Terraform:
		return s.ev.undeclared("terraform." + ref.Attr)
	}
	return s.ev.undeclared(ref.Attr)
}

// named returns the unknown that a name stands for in this root.
func (ev *Evaluator) named(name string, u unknowns.Unknown) cty.Value {
	return ev.namedIn(ev.Name, name, u)
}

func (ev *Evaluator) namedIn(root, name string, u unknowns.Unknown) cty.Value {
	return cty.DynamicVal.Mark(&Term{ev: ev, op: opNamed, name: name, operands: []cty.Value{cty.StringVal(root)}, unknowns: []unknowns.Unknown{u}})
}

func (ev *Evaluator) undeclared(name string) cty.Value {
	return ev.named(name, unknowns.Unknown{Kind: unknowns.Unsupported, Name: name, Summary: text.Sentencef("%s has no value that refgraph can find", name)})
}

func (ev *Evaluator) traverse(v cty.Value, steps hcl.Traversal) (_ cty.Value, err error) {
	for _, step := range steps {
		if v, err = ev.member(v, step); err != nil {
			break
		}
	}
	return v, err
}

// member takes one step into a value.
func (ev *Evaluator) member(v cty.Value, step hcl.Traverser) (cty.Value, error) {
	if member, ok := plainMember(v, step); ok {
		return member, nil
	}
	index, isIndex := step.(hcl.TraverseIndex)
	marks := cty.ValueMarks{}
	key := none
	if isIndex {
		key = unmark(inEitherType(index.Key), marks)
		index.Key, _ = key.Unmark()
		step = index
	} else if attr, ok := step.(hcl.TraverseAttr); ok {
		key = cty.StringVal(attr.Name)
	}
	v = unmark(v, marks)
	if l, _, ok := asLazy(v); ok && key.IsKnown() && key.Type() == cty.String && !key.IsNull() {
		v, err := l.attr(key.AsString())
		if err != nil {
			return v, rejectionIn(marks, err)
		}
		return withMarks(v, marks), nil
	}
	v = unmark(open(v), marks)
	if isIndex && isIndexed(v.Type()) {
		if _, err := number(key); err != nil {
			return cty.NilVal, err
		}
	}
	plain, _ := v.Unmark()
	result, diags := step.TraversalStep(plain)
	switch {
	case diags.HasErrors():
		return cty.NilVal, rejectionIn(marks, errMember)
	case !v.IsKnown() || !key.IsKnown():
		result = retyped(ev.index(v, key), result.Type())
	}
	return withMarks(result, marks), nil
}

// plainMember takes the commonest step: by a known name into a known value, with no marks on either.
func plainMember(v cty.Value, step hcl.Traverser) (cty.Value, bool) {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return inside.Member(v, step.Name)
	case hcl.TraverseIndex:
		if name, isName := inside.Held(step.Key).(string); isName {
			return inside.Member(v, name)
		}
	}
	return cty.NilVal, false
}

// index returns the term of an element, where the collection or the key is unknown.
func (ev *Evaluator) index(collection, key cty.Value) cty.Value {
	ev.blocked++
	if name, isName := config.StepOf(key).(addrs.Name); isName {
		if member, ok := MemberOf(collection, string(name)); ok {
			return member
		}
	}
	if step := config.StepOf(key); step != (addrs.Wildcard{}) && !collection.IsKnown() {
		return ev.selection(collection, selector{step: step})
	}
	return ev.unknown(cty.DynamicPseudoType, Term{op: opIndex, operands: []cty.Value{collection, key}})
}

// number converts v, refusing a number that is too large to work with.
func number(v cty.Value) (cty.Value, error) {
	v, err := convert.Convert(inEitherType(v), cty.Number)
	switch {
	case err != nil:
		return v, errType
	case config.HugeNumber(v):
		return v, errBudget
	}
	return v, nil
}

// primitive converts v to a known or unknown value of a primitive type, and
// moves its marks to marks.
func primitive(v cty.Value, ty cty.Type, marks cty.ValueMarks) (cty.Value, error) {
	if v.Type() == ty && ty != cty.Number && !v.IsMarked() && !v.IsNull() {
		return v, nil
	}
	v = unmark(inEitherType(v), marks)
	if config.HugeNumber(v) {
		return v, errBudget
	}
	v, err := convert.Convert(v, ty)
	switch {
	case err != nil:
		return v, errType
	case v.IsNull():
		return v, errNull
	}
	return v, nil
}
