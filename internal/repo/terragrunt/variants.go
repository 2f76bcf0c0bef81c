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
	s := scope{file: f, seen: map[evaluation]outcome{}}
	for planned := []choice{}; len(all) < maxVariants; {
		r := s.render(e, planned)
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
	return []*rendering{s.render(e, nil)}
}

// A variant is one content that a file of the working directory may have.
type variant struct {
	// conditions holds the unknown values that decide on it.
	conditions []cty.Value
	stored     string // the file that it is a copy of, or ""
	*rendering        // nil for a copy
	by         block
}

func (v variant) condition() cty.Value { return eval.Derived("variant", v.conditions...) }

// isCoveredBy reports whether each of a variant's choices is also made by one of some others.
func (v variant) isCoveredBy(others []variant) bool {
	return !slices.ContainsFunc(v.choices, func(c choice) bool {
		return !slices.ContainsFunc(others, func(other variant) bool {
			return other.rendering != nil && slices.ContainsFunc(other.choices, func(d choice) bool {
				return c.taken == d.taken && eval.Same(c.selector, d.selector)
			})
		})
	})
}

func (v variant) text(u *Unit) []byte {
	if v.rendering != nil {
		return []byte(v.String())
	}
	data, _ := u.source.ReadFile(v.stored) // parsing reports one that cannot be read
	return data
}

// noteTexts records for each argument, at any depth, a text that is equal where what is written is.
func (v variant) noteTexts(body config.Body, src []byte, written map[*config.Attr]string) {
	for _, a := range body.Attrs {
		written[a] = string(a.Range.SliceBytes(src))
		if v.rendering != nil && strings.Contains(written[a], placeholder) {
			written[a] = eval.Identity(cty.TupleVal(v.split(written[a])))
		}
	}
	for _, b := range body.Blocks {
		v.noteTexts(b.Body, src, written)
	}
}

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
	selector, options := s.optionsOf(e)
	if len(options) == 0 || selector.IsKnown() {
		return false
	}
	r.part(s, options[r.choose(selector, len(options))])
	return true
}

// optionsOf returns the expressions among which e picks, if any, and the value that decides.
func (s scope) optionsOf(e config.Expr) (selector cty.Value, options []config.Expr) {
	switch e := e.(type) {
	case *hclsyntax.ConditionalExpr:
		return s.value(e.Condition), []config.Expr{e.TrueResult, e.FalseResult}
	case *hclsyntax.IndexExpr:
		return s.membersOf(e.Collection, e.Key)
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "lookup" && len(e.Args) > 1 {
			return s.membersOf(e.Args[0], e.Args[1], e.Args[2:]...)
		}
		readsText := e.Name == "file" || e.Name == "templatefile"
		if !readsText || len(e.Args) == 0 || s.bound != nil {
			return cty.NilVal, nil
		}
		names, _ := s.candidates(e.Args[0], s.start(e.Name))
		for _, name := range names {
			named := literal(cty.StringVal(s.unit.absolute(name)), e.Range())
			options = append(options, call(e.Name, e.Range(), append([]config.Expr{named}, e.Args[1:]...)...))
		}
		selector = s.value(e.Args[0])
	}
	return selector, options
}

// membersOf is [scope.optionsOf] for a key into a map.
func (s scope) membersOf(collection, key config.Expr, fallback ...config.Expr) (selector cty.Value, options []config.Expr) {
	byKey := members(s.value(collection))
	operands := []cty.Value{s.value(key)}
	if byKey == nil || operands[0].IsKnown() {
		return cty.NilVal, nil
	}
	for _, name := range slices.Sorted(maps.Keys(byKey)) {
		operands = append(operands, cty.StringVal(name))
		options = append(options, literal(byKey[name], collection.Range()))
	}
	return eval.Derived("key", operands...), append(options, fallback...)
}
