package policy

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

// A Relation says how the meanings of two policies compare.
type Relation int

// The relations.
const (
	// Same holds whatever the order of statements and of strings, and for a string against a list of one.
	Same Relation = iota
	// Perhaps holds where unknowns decide, or a spelling that a provider may pass over.
	Perhaps
	Different
)

// Compare returns how two policies relate, whatever their unknowns are.
func Compare(a, b *Document) Relation {
	switch {
	case a.meaning(exactly) == b.meaning(exactly):
		return Same
	case len(a.Statements) != len(b.Statements), a.hasStatementUnlike(b), b.hasStatementUnlike(a):
		return Different
	case inside.IsWhollyKnown(a.Value()) && inside.IsWhollyKnown(b.Value()) && (!eval.Same(a.Version, b.Version) || !eval.Same(a.ID, b.ID)):
		return Different
	}
	return Perhaps
}

func (d *Document) meaning(form func(Values) cty.Value) string {
	var statements []string
	for _, s := range d.Statements {
		statements = append(statements, eval.Identity(s.value(form)))
	}
	slices.Sort(statements)
	return eval.Identity((&Document{Version: d.Version, ID: d.ID}).Value()) + strings.Join(statements, "")
}

// exactly returns strings in one order. A provider converts an unknown as it needs.
func exactly(values Values) cty.Value {
	items := slices.Clone(values.Items)
	for i, item := range items {
		if !item.IsKnown() {
			items[i] = cty.DynamicVal.WithSameMarks(item)
		}
	}
	slices.SortFunc(items, descending)
	return cty.TupleVal(items)
}

func (d *Document) hasStatementUnlike(other *Document) bool {
	return slices.ContainsFunc(d.Statements, func(s Statement) bool { return !slices.ContainsFunc(other.Statements, s.mayBe) })
}

func (s Statement) mayBe(other Statement) bool {
	one := func(v cty.Value) Values {
		if v == cty.NilVal {
			v = cty.StringVal("")
		}
		return Values{Items: []cty.Value{v}}
	}
	for i, values := range s.lists() {
		if !values.mayBe(*other.lists()[i]) {
			return false
		}
	}
	for _, conditions := range []map[string]map[string]Values{s.Conditions, other.Conditions} {
		for test := range conditions {
			if !mayBeByName(s.Conditions[test], other.Conditions[test]) {
				return false
			}
		}
	}
	return one(s.Sid).mayBe(one(other.Sid)) && one(s.Effect).mayBe(one(other.Effect)) &&
		mayBeByName(withAnyoneAsAWS(s.Principals), withAnyoneAsAWS(other.Principals)) &&
		mayBeByName(withAnyoneAsAWS(s.NotPrincipals), withAnyoneAsAWS(other.NotPrincipals))
}

func withAnyoneAsAWS(principals map[string]Values) map[string]Values {
	if values, isAnyone := principals["*"]; isAnyone && len(principals) == 1 {
		return map[string]Values{"AWS": values}
	}
	return principals
}

func mayBeByName(a, b map[string]Values) bool {
	for _, all := range []map[string]Values{a, b} {
		for name := range all {
			if !a[name].mayBe(b[name]) {
				return false
			}
		}
	}
	return true
}

// mayBe is false only if one has a known string that the other surely lacks.
func (v Values) mayBe(other Values) bool { return other.mayHold(v) && v.mayHold(other) }

func (v Values) mayHold(other Values) bool {
	held := map[string]bool{}
	for _, item := range v.Items {
		if !item.IsKnown() {
			return true
		}
		held[loosely(item.AsString())] = true
	}
	return !slices.ContainsFunc(other.Items, func(item cty.Value) bool { return item.IsKnown() && !held[loosely(item.AsString())] })
}

var accountRoot = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^arn:[a-z-]+:iam::(\d+):root$`) })

// loosely is equal for what a provider may take alike: letter case, and an account and its root.
func loosely(text string) string { return accountRoot().ReplaceAllString(strings.ToLower(text), "$1") }
