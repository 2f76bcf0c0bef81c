package eval

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/inside"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/text"
)

// A Source is a term that others are made of, and that is made of none.
type Source struct {
	// Identity is equal for sources that are the [Same].
	Identity string
	// Attribute is what a provider or an unresolved module gives. For any other
	// source it is zero, and Unknowns names what that stands for.
	Attribute Attribute
	Unknowns  []unknowns.Unknown
	// Detached says that it is the output of another root.
	Detached bool
}

// Sources returns those of the unknowns in v, the ones that only choose among them.
func Sources(v cty.Value) (sources []Source) {
	eachSource([]cty.Value{v}, func(t *Term) {
		source := Source{Attribute: t.attribute, Unknowns: t.named(), Detached: t.origins != nil}
		if t.attribute.Instance != nil || source.Unknowns != nil || source.Detached {
			d := t.sum()
			source.Identity = string(d[:])
			sources = append(sources, source)
		}
	})
	return sources
}

// eachSource visits the terms in some values that may be sources.
func eachSource(values []cty.Value, visit func(*Term)) {
	s := search{found: func(t *Term, _ addrs.Path, _ bool) { visit(t) }}
	s.chosen = func(t *Term) (cty.Value, bool) {
		visit(t)
		return cty.NilVal, false
	}
	for _, v := range values {
		s.value(v, true)
	}
}

// named returns what a term itself stands for, and nil where its operands are all that is unknown.
func (t *Term) named() []unknowns.Unknown {
	switch {
	case t.failure != nil:
		return []unknowns.Unknown{t.failure.unknown()}
	case t.op == opVolatile && t.name != "":
		return []unknowns.Unknown{{
			Kind: unknowns.Computed, Name: t.name, EveryPlan: true, Summary: text.Sentencef("%s gives another value in every plan", t.name),
			Remedy: text.Sentencef("If that is not meant, list the argument in %s.", "ignore_changes"),
		}}
	case t.op != opCall || len(t.operands) == 0 && !strings.Contains(t.name, "::") || slices.ContainsFunc(t.operands, isPartlyUnknown):
		return t.unknowns
	}
	call := t.name + "()"
	if funcs.Lookup(t.name).ReadsFile() {
		return []unknowns.Unknown{{
			Kind: unknowns.File, Name: call, Summary: text.Sentencef("%s names a file that cannot be read here", call), Remedy: text.Sentencef("Run a real plan."),
		}}
	}
	return []unknowns.Unknown{{Kind: unknowns.Unsupported, Name: call}}
}

func isPartlyUnknown(v cty.Value) bool { return holdsLazy(v.Type()) || !inside.IsWhollyKnown(v) }

func (f *Failure) unknown() unknowns.Unknown {
	u := unknowns.Unknown{Kind: unknowns.Budget, Name: fmt.Sprintf("%s:%d", path.Base(f.Range.Filename), f.Range.Start.Line), Range: f.Range}
	u.Summary = text.Sentencef("A value is too costly to evaluate")
	if !errors.Is(f, errBudget) {
		u.Kind = unknowns.Unsupported
		u.Summary = text.Sentencef("A value cannot be evaluated: %s", f.Reason)
	}
	return u
}
