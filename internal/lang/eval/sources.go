package eval

import (
	"errors"
	"fmt"
	"path"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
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
}

// Sources returns those of the unknowns in v, the ones that only choose among them.
func Sources(v cty.Value) (sources []Source) {
	s := search{found: func(t *Term, _ addrs.Path, _ bool) {
		source := Source{Attribute: t.attribute, Unknowns: t.unknowns}
		if t.failure != nil {
			source.Unknowns = []unknowns.Unknown{t.failure.unknown()}
		}
		if t.attribute.Instance != nil || source.Unknowns != nil {
			d := t.sum()
			source.Identity = string(d[:])
			sources = append(sources, source)
		}
	}}
	s.value(v, true)
	return sources
}

func (f *Failure) unknown() unknowns.Unknown {
	u := unknowns.Unknown{Kind: unknowns.Budget, Name: fmt.Sprintf("%s:%d", path.Base(f.Range.Filename), f.Range.Start.Line), Range: f.Range}
	u.Summary = text.Sentencef("A value is too costly to evaluate")
	if !errors.Is(f, errBudget) {
		u.Kind = unknowns.Unsupported
		u.Summary = text.Sentencef("A value cannot be evaluated: %s", f.Reason)
	}
	return u
}
