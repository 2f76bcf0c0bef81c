package permission

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// valuesOf returns what an argument such as "a.b" may hold, with each element of a list
// by itself. An unknown that may hold it stands for it.
func valuesOf(it *system.Thing, argument string) []cty.Value {
	if it.Instance == nil {
		return nil
	}
	first, rest, _ := strings.Cut(argument, ".")
	values := valuesIn(it.Instance.Arguments()[first], rest)
	if keys := keysOf(it); keys != nil {
		return forEachKey(it.Instance, values, keys)
	}
	return values
}

// keysOf returns the members of a set, such as of some ids, where one instance stands for one of each because they are not known.
func keysOf(it *system.Thing) []cty.Value {
	in := it.Instance
	if it.Certain || !it.IsManaged() || !in.Scope().Certain() {
		return nil
	}
	set := in.Scope().Instances(in.Object).Value()
	keys := eval.Elements(set)
	mayBeNoKey := func(key cty.Value) bool {
		read, _ := eval.ReadOf(key)
		isText := key.Type() == cty.String || oneIdentifier.MatchString(read.Path.String())
		return !isText || len(eval.Provisos(key)) > 0 || eval.Same(key, set)
	}
	if slices.ContainsFunc(keys, mayBeNoKey) {
		return nil
	}
	return keys
}

// oneIdentifier matches the attributes that are one string, where no schema says so.
var oneIdentifier = regexp.MustCompile(`[._](arn|id|email|member)$`)

// forEachKey puts each of some keys in the place of each.key and each.value.
func forEachKey(in *eval.Instance, values, keys []cty.Value) (all []cty.Value) {
	var own []*eval.Term
	for _, name := range []string{"each.key", "each.value"} {
		e, _ := config.ParseExpr(name, "", hcl.InitialPos)
		own = append(own, eval.TermOf(in.Evaluate(e)))
	}
	isKey := func(part cty.Value) bool {
		return !part.IsKnown() && slices.ContainsFunc(own, func(t *eval.Term) bool {
			return t != nil && eval.Same(cty.DynamicVal.Mark(t), cty.DynamicVal.WithSameMarks(part))
		})
	}
	for _, v := range values {
		if !slices.ContainsFunc(eval.Parts(v), isKey) {
			all = append(all, v)
			continue
		}
		for _, key := range keys {
			parts := slices.Clone(eval.Parts(v))
			for i := range parts {
				if isKey(parts[i]) {
					parts[i] = key
				}
			}
			all = append(all, withMarksOf(v, eval.Join(parts)))
		}
	}
	return all
}

// valuesIn is valuesOf within a block. A key may have dots of its own.
func valuesIn(outer cty.Value, argument string) (values []cty.Value) {
	if argument == "" {
		return eval.Elements(outer)
	}
	for _, block := range eval.Elements(outer) {
		members, rest := eval.Members(block)
		for _, m := range members {
			if key, _ := system.Known(m.Key); key != "" && system.Within(argument, key) {
				values = append(values, valuesIn(m.Value, strings.TrimPrefix(argument[len(key):], "."))...)
			}
		}
		values = append(values, slices.DeleteFunc(rest, cty.Value.IsKnown)...)
	}
	return values
}

// A source is a resource, or one of its nested blocks.
type source struct {
	*system.Thing
	block cty.Value // cty.NilVal for the resource
}

func (s source) values(argument string) []cty.Value {
	if s.block == cty.NilVal {
		return valuesOf(s.Thing, argument)
	}
	return valuesIn(s.block, argument)
}

// set leaves out the empty strings, which providers take as absent.
func (s source) set(argument string) []cty.Value {
	return slices.DeleteFunc(s.values(argument), func(v cty.Value) bool {
		known, ok := system.Known(v)
		return ok && known == ""
	})
}

// provisos returns the unknowns on which it hangs whether some values of an argument are there.
func (r *reader) provisos(it *system.Thing, argument string, values ...cty.Value) (all conditions) {
	for _, v := range values {
		for _, p := range eval.Provisos(v) {
			all = all.and(r.unknown(it, argument, p.On, fmt.Sprint(p.Otherwise)))
		}
	}
	slices.SortFunc(all, func(a, b *condition) int { return cmp.Compare(a.key, b.key) })
	return all
}

// unknown returns the condition that an unknown value is as some words say.
func (r *reader) unknown(it *system.Thing, argument string, v cty.Value, is string) *condition {
	return &condition{key: r.spell(v) + " " + is, unknowns: it.UnknownsIn(argument, v)}
}

// existence returns the unknowns on which it hangs whether some things exist.
func (r *reader) existence(things ...*system.Thing) (all conditions) {
	for _, it := range things {
		if it == nil || it.Certain || it.Instance == nil || len(keysOf(it)) > 0 {
			continue
		}
		all = all.and(&condition{key: "exists " + r.spell(it.Instance.Expansion()), unknowns: it.UnknownsOfExistence()})
	}
	return all
}

// A verdict says whether a selector picks something.
type verdict struct {
	// picks is true unless it surely does not, and doubts holds the unknowns that decide.
	picks  bool
	doubts conditions
	// via holds the other things whose arguments it looked at.
	via []*system.Thing
}

func (r *reader) judge(s source, selector tables.Selector) verdict {
	v := verdict{picks: true}
	for _, wanted := range []bool{true, false} {
		all := selector.Unless
		if wanted {
			all = selector.When
		}
		for _, reference := range slices.Sorted(maps.Keys(all)) {
			fits, doubts := r.fits(s, reference, all[reference], &v.via)
			if len(doubts) == 0 && fits != wanted {
				v.picks = false
			}
			v.doubts = v.doubts.and(doubts...)
		}
	}
	return v
}

// fits reports whether a value of an argument surely fits some patterns, or else which unknowns may make one fit.
func (r *reader) fits(s source, reference, patterns string, via *[]*system.Thing) (bool, conditions) {
	var doubts conditions
	sources, argument := []source{s}, reference
	if cut := strings.LastIndex(reference, " "); cut >= 0 {
		sources, argument = nil, reference[cut+1:]
		for _, e := range s.Follow(system.AnyBlock, tables.Path(reference[:cut])) {
			sources = append(sources, source{Thing: e.To})
			*via = append(*via, e.To)
		}
	}
	for _, at := range sources {
		for _, v := range at.set(argument) {
			hangsOn := r.provisos(at.Thing, argument, v)
			if at.Thing != s.Thing {
				hangsOn = hangsOn.and(r.existence(at.Thing)...)
			}
			if known, ok := system.Known(v); ok && !fitsAny(patterns, known) {
				continue
			} else if !ok && patterns != "*" {
				hangsOn = hangsOn.and(r.unknown(at.Thing, argument, v, "is "+patterns))
			}
			if len(hangsOn) == 0 {
				return true, nil
			}
			doubts = doubts.and(hangsOn...)
		}
	}
	return false, doubts
}

// fitsAny reports whether text fits, in any case, one of some globs with commas between them.
func fitsAny(globs, text string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(globs), ", "), func(glob string) bool {
		return globCovers(glob, literal(strings.ToLower(text)))
	})
}

// fill returns a template with each choice of its arguments' values, or nothing where one has none.
func (r *reader) fill(s source, template string) []text {
	before, rest, found := strings.Cut(template, "{")
	if !found {
		return []text{{before, before}}
	}
	argument, rest, _ := strings.Cut(rest, "}")
	var all []text
	for _, v := range s.set(argument) {
		for _, end := range r.fill(s, rest) {
			all = append(all, text{before + r.spell(v) + end.spelt, before + showParts(v, eval.Parts(v)) + end.shown})
		}
	}
	return all
}

// readWhole returns the thing of which a value is one attribute, or nil.
func (r *reader) readWhole(v cty.Value) *system.Thing {
	if read, ok := eval.ReadOf(v); ok {
		return r.system.ThingOf(read.Instance)
	}
	return nil
}

// withMarksOf gives a value the marks of another, but for its term.
func withMarksOf(outer, v cty.Value) cty.Value {
	if v == cty.NilVal {
		return v
	}
	marks := cty.ValueMarks{}
	eval.Unmark(outer, marks)
	return v.WithMarks(marks)
}
