package trace

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// A Sink receives the places where a walk ends.
type Sink interface {
	// Reference receives a reference that supplies the wanted part. The first
	// `written` steps of the path stand directly on it in the source.
	Reference(ref config.Reference, path addrs.Path, written int, at hcl.Range)
	// Made receives an expression that makes the value of which a part is
	// wanted. It is nil where the value has no expression of its own.
	Made(e config.Expr, want addrs.Path, env *Env)
	// Key receives a collection whose key is the value.
	Key(collection config.Expr, env *Env)
}

// A walker carries wanted paths through the expressions of one object.
type walker struct {
	tracer *Tracer
	object *config.Object
	sink   Sink
	// controls also follows what steers the value without becoming part of it:
	// conditions, keys, shapes, and the operands of what is made.
	controls bool

	instance     addrs.InstanceKey // what count.index and each.key are, if known
	usesInstance bool

	fuel     *int // shared with the walks that this one starts
	visited  map[visit]bool
	bindings map[Env]*Env
}

type visit struct {
	expr config.Expr
	path string
	env  *Env
}

const (
	// maxPath is the longest path that is followed; a longer one is cut, which widens it.
	maxPath = 16
	// traceFuel is the number of steps after which a trace wants only whole values.
	traceFuel = 100_000
	// unremembered is the number of steps that cost less than remembering them would.
	unremembered = 200
)

// Sources tells a sink of all that can become the wanted part of e, an
// expression of o, leaving out what only steers it. Each step spends fuel.
func (t *Tracer) Sources(o *config.Object, e config.Expr, want addrs.Path, env *Env, sink Sink, fuel *int) {
	(&walker{tracer: t, object: o, sink: sink, fuel: fuel}).flow(e, want, env)
}

// flow follows what supplies the wanted part of e.
func (w *walker) flow(e config.Expr, want addrs.Path, env *Env) {
	e = config.Unwrap(e)
	if e == nil {
		return
	}
	*w.fuel--
	switch {
	case !w.controls && (*w.fuel < 0 || len(want) > maxPath):
		w.opaque()
		return
	case *w.fuel < 0:
		want = nil
	case len(want) > maxPath:
		want = want[:maxPath]
	}
	if w.controls && *w.fuel < traceFuel-unremembered && w.revisits(e, want, env) {
		return
	}
	switch e := e.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr:
		w.chain(e, want, env)
	case *hclsyntax.AnonSymbolExpr:
		if b := env.lookup("", e); b != nil {
			w.bound(b, want)
		}
	case *hclsyntax.ConditionalExpr:
		w.conditional(e, want, env)
	case *hclsyntax.TupleConsExpr:
		w.tuple(e, want, env)
	case *hclsyntax.ObjectConsExpr:
		w.members(e, want, env)
	case *hclsyntax.ForExpr:
		w.loop(e, want, env)
	case *hclsyntax.SplatExpr:
		w.splat(e, want, env)
	case *hclsyntax.FunctionCallExpr:
		w.call(e, want, env)
	case *hclsyntax.BinaryOpExpr:
		w.operator(e, want, env)
	default:
		w.whole(e, want, env)
	}
}

func (w *walker) revisits(e config.Expr, want addrs.Path, env *Env) bool {
	if _, literal := e.(*hclsyntax.LiteralValueExpr); literal {
		return false
	}
	v := visit{e, want.String(), env}
	if w.visited == nil {
		w.visited = map[visit]bool{}
	}
	seen := w.visited[v]
	w.visited[v] = true
	return seen
}

func (w *walker) control(e config.Expr, want addrs.Path, env *Env) {
	if w.controls {
		w.flow(e, want, env)
	}
}

// whole is the rule for anything without a better one: all of every operand.
func (w *walker) whole(e config.Expr, want addrs.Path, env *Env) {
	w.sink.Made(e, want, env)
	if w.controls {
		for operand := range config.Operands(e) {
			w.flow(operand, nil, env)
		}
	}
}

// opaque tells the sink of a value about which nothing is known.
func (w *walker) opaque() { w.sink.Made(nil, nil, nil) }

func (w *walker) keyOf(collection config.Expr, env *Env) {
	w.sink.Key(collection, env)
	w.control(collection, shape, env)
}

func (w *walker) conditional(e *hclsyntax.ConditionalExpr, want addrs.Path, env *Env) {
	w.control(e.Condition, nil, env)
	// Beside a set, a tuple becomes one, and its content decides its keys.
	if w.controls && len(want) > 0 && (w.holdsSet(e.TrueResult, want, env) || w.holdsSet(e.FalseResult, want, env)) {
		want = w.upToSet(e, want, env)
	}
	w.flow(e.TrueResult, want, env)
	w.flow(e.FalseResult, want, env)
}

func (w *walker) operator(e *hclsyntax.BinaryOpExpr, want addrs.Path, env *Env) {
	if e.Op == hclsyntax.OpEqual || e.Op == hclsyntax.OpNotEqual {
		for _, sides := range [][2]config.Expr{{e.LHS, e.RHS}, {e.RHS, e.LHS}} {
			if hasNoContent(sides[0]) {
				w.sink.Made(e, want, env)
				w.control(sides[1], shape, env)
				return
			}
		}
	}
	w.whole(e, want, env)
}

// hasNoContent reports whether e is null, [] or {}.
func hasNoContent(e config.Expr) bool { return config.IsEmpty(config.Unwrap(e)) || config.IsNull(e) }

func isShape(want addrs.Path) bool { return len(want) > 0 && want[0] == addrs.Shape{} }

// isMember reports whether want leads into a member, and is not the whole or its shape.
func isMember(want addrs.Path) bool { return len(want) > 0 && !isShape(want) }

// canIndex reports whether a step can select from a sequence.
func canIndex(s addrs.Step) bool {
	name, isName := s.(addrs.Name)
	if isName {
		_, err := strconv.ParseFloat(string(name), 64)
		return err == nil
	}
	return true
}

// asIndex reads ["01"] as a sequence does. Other steps stay.
func asIndex(s addrs.Step) addrs.Step {
	if name, isName := s.(addrs.Name); isName && canIndex(s) {
		if i, err := strconv.Atoi(string(name)); err == nil && i >= 0 {
			return addrs.Index(i)
		}
		return addrs.Wildcard{}
	}
	return s
}

// Selects reports whether a step can pick a member.
func Selects(s, member addrs.Step) bool { return addrs.Path{s}.Overlaps(addrs.Path{member}) }

// Moved returns want with any position in place of its first step.
func Moved(want addrs.Path) addrs.Path {
	if isMember(want) {
		return anyElement.Join(want[1:]...)
	}
	return want
}

func (w *walker) tuple(e *hclsyntax.TupleConsExpr, want addrs.Path, env *Env) {
	switch {
	case len(want) == 0:
		w.whole(e, want, env)
	case isShape(want):
	case !canIndex(want[0]):
		// In JSON, an array of one object may be a lone block.
		if len(e.Exprs) == 1 && config.InJSON(e) {
			w.flow(e.Exprs[0], want, env)
		}
	default:
		step := asIndex(want[0])
		for i, element := range e.Exprs {
			if Selects(step, addrs.Index(i)) {
				w.flow(element, want[1:], env)
			}
		}
	}
}

// members follows an object constructor, and reports whether it certainly has
// the wanted member.
func (w *walker) members(e *hclsyntax.ObjectConsExpr, want addrs.Path, env *Env) (found bool) {
	if len(want) == 0 {
		w.whole(e, want, env)
		return false
	}
	if config.InJSON(e) && isMember(want) && Selects(want[0], addrs.Index(0)) && w.object.Kind.HasType() {
		w.flow(e, want[1:], env) // it may be a lone block
	}
	for i, member := range slices.Backward(w.tracer.keysOf(e)) {
		item := &e.Items[i]
		if member == (addrs.Wildcard{}) {
			w.control(item.KeyExpr, nil, env)
		}
		if Selects(want[0], member) {
			w.flow(item.ValueExpr, want[1:], env)
			if member != (addrs.Wildcard{}) && keyText(member) == keyText(want[0]) {
				return true // the last of equal keys wins
			}
		}
	}
	return false
}

// keysOf returns the step to each item of an object constructor, which is a
// wildcard where the key is computed. Each of a thousand paths may ask.
func (t *Tracer) keysOf(e *hclsyntax.ObjectConsExpr) addrs.Path {
	return t.keys.Get(e, func() addrs.Path {
		keys := slices.Repeat(anyElement, len(e.Items))
		for i, item := range e.Items {
			if key, ok := config.Literal(item.KeyExpr); ok {
				keys[i] = config.StepOf(key)
			}
		}
		return keys
	})
}

// keyText returns the key that a step is in an object, where 1 is "1" and not "01".
func keyText(s addrs.Step) addrs.Step {
	if i, ok := s.(addrs.Index); ok {
		return addrs.Name(strconv.Itoa(int(i)))
	}
	return s
}
