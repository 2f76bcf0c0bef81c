package terragrunt

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// maxVariants bounds the texts that are kept apart for one generated file.
const maxVariants = 16

// A choice is a place in a template where an unknown value picks among texts.
type choice struct {
	selector       cty.Value
	options, taken int
}

// choose returns which of some options this rendering takes.
func (r *rendering) choose(selector cty.Value, options int) int {
	for _, c := range r.choices {
		if c.options == options && eval.Same(c.selector, selector) {
			return c.taken
		}
	}
	c := choice{selector: selector, options: options}
	if i := len(r.choices); i < len(r.planned) {
		c.taken = r.planned[i].taken
	}
	r.choices = append(r.choices, c)
	return c.taken
}

// renderAll returns each text that a template may give. Of too many it returns
// one, in which what the choices decide is unknown.
func (f *file) renderAll(e config.Expr) (all []*rendering) {
	for planned := []choice{}; len(all) < maxVariants; {
		r := f.render(e, planned)
		all = append(all, r)
		planned = slices.Clone(r.choices)
		for len(planned) > 0 && planned[len(planned)-1].taken+1 == planned[len(planned)-1].options {
			planned = planned[:len(planned)-1]
		}
		if len(planned) == 0 {
			return all
		}
		planned[len(planned)-1].taken++
	}
	return []*rendering{f.render(e, nil)}
}

// A variant is one content that a file of the working directory may have.
type variant struct {
	// conditions holds the unknown values that decide on it.
	conditions []cty.Value
	stored     string // the file that it is a copy of, or ""
	*rendering        // nil for a copy
	by         block
}

func (v variant) condition() cty.Value { return derived("variant", v.conditions...) }

// variants returns at least one. Where the file may be absent, one is empty.
func (w workFile) variants() (all []variant) {
	if w.contents == nil && w.stored == "" {
		return []variant{{rendering: &rendering{}}}
	} else if w.contents == nil {
		return []variant{{stored: w.stored}}
	}
	for _, r := range w.by.in.renderAll(w.contents) {
		v := variant{conditions: slices.Clone(w.conditions), rendering: r, by: w.by}
		for _, c := range r.choices {
			v.conditions = append(v.conditions, c.selector, cty.NumberIntVal(int64(c.taken)))
		}
		if r.copied != "" && strings.TrimSpace(r.String()[r.copyEnd:]) == "" {
			v.stored = r.copied // whose own lines then are the places of what it declares
			v.rendering = nil
		}
		all = append(all, v)
	}
	if w.otherwise != nil {
		all = append(all, w.otherwise.variants()...)
	}
	return all
}

// oneOf writes one of the texts among which an unknown value picks, and reports whether e is such a pick.
func (r *rendering) oneOf(s scope, e config.Expr) bool {
	if r.planned == nil || !r.atLineStart() {
		return false
	}
	var selector config.Expr
	var options []config.Expr
	fromCollection := func(collection config.Expr) {
		v := s.value(collection)
		byKey := members(v)
		for _, key := range slices.Sorted(maps.Keys(byKey)) {
			options = append(options, literal(byKey[key], e.Range()))
		}
		selector = call("keys", e.Range(), collection)
	}
	var key config.Expr
	switch e := e.(type) {
	case *hclsyntax.ConditionalExpr:
		key = e.Condition
		options = []config.Expr{e.TrueResult, e.FalseResult}
	case *hclsyntax.IndexExpr:
		key = e.Key
		fromCollection(e.Collection)
	case *hclsyntax.FunctionCallExpr:
		switch {
		case e.Name == "lookup" && len(e.Args) > 1:
			key = e.Args[1]
			if fromCollection(e.Args[0]); options != nil {
				options = append(options, e.Args[2:]...)
			}
		case (e.Name == "file" || e.Name == "templatefile") && len(e.Args) > 0 && s.bound == nil:
			key = e.Args[0]
			names, _ := s.candidates(key, s.start(e.Name))
			for _, name := range names {
				named := literal(cty.StringVal(s.unit.absolute(name)), e.Range())
				options = append(options, call(e.Name, e.Range(), append([]config.Expr{named}, e.Args[1:]...)...))
			}
		}
	}
	if len(options) == 0 || s.value(key).IsKnown() {
		return false
	}
	picks := s.value(key)
	if selector != nil {
		picks = derived("key", picks, s.value(selector))
	}
	r.part(s, options[r.choose(picks, len(options))])
	return true
}
