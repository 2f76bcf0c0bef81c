package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// Values says which values a review prints. None of them prints what is sensitive.
type Values int

const (
	// NeededValues are those that cannot be secrets: numbers, booleans, a
	// provider's fixed choices, and what the service tables show.
	NeededValues Values = iota
	NoValues
	AllValues
)

var (
	findingNotes = map[findings.Kind]string{findings.Protected: "protected by prevent_destroy", findings.Renamed: "renamed with no moved block", findings.Rekeyed: "rekeyed"}
	reasonNotes  = map[plan.Reason]string{plan.UnknownKeys: "its keys are not known", plan.Imported: "imported"}
)

// detailsOf returns what is to be said of an action besides its causes. What forces a replacement comes first.
func (r *Report) detailsOf(a *change.Planned, finding findings.Kind) (details []text.Sentence) {
	reason := reasonNotes[a.Reason]
	if a.Reason == plan.UnknownKeys && !strings.Contains(a.Address.String(), addrs.AnyKey{}.String()) {
		reason = "" // it is its existence that is not known
	}
	for _, note := range []string{findingNotes[finding], reason} {
		if note != "" {
			details = append(details, text.Sentencef(note))
		}
	}
	if a.Handover != nil {
		details = append(details, describeHandover(a))
	}
	if a.ForgetsOld {
		details = append(details, text.Sentencef("the old one is forgotten and not destroyed"))
	}
	if a.Reason == plan.ByTrigger {
		details = append(details, text.Sentencef("its %s names %s", "replace_triggered_by", a.Trigger))
	}
	forces := func(argument plan.Argument) schema.Replacement {
		if a.Action != plan.Replace {
			return schema.Never
		}
		return max(argument.Replaces, schema.Never)
	}
	notes := map[schema.Replacement]string{schema.Always: " (forces replacement)", schema.Sometimes: " (may force replacement)"}
	for _, argument := range slices.SortedStableFunc(slices.Values(a.Arguments), func(x, y plan.Argument) int { return cmp.Compare(forces(y), forces(x)) }) {
		for _, difference := range r.differences(a.Address, argument) {
			details = append(details, difference.Then(text.Sentencef(notes[forces(argument)])))
		}
	}
	var distinct []text.Sentence
	for _, same := range findings.Grouped(details, text.Sentence.String) {
		distinct = append(distinct, same[0])
	}
	return distinct
}

func describeHandover(a *change.Planned) text.Sentence {
	switch h := a.Handover; {
	case a.Action == plan.Delete || a.Action == plan.Forget:
		return text.Sentencef("meant for %s", h.To.Dir)
	case !h.Complete:
		return text.Sentencef("meant to come from %s", h.From.Dir)
	case !h.IDFits:
		return text.Sentencef("handed over by %s (the source cannot confirm the id)", h.From.Dir)
	default:
		return text.Sentencef("handed over by %s", h.From.Dir)
	}
}

// differences names an argument, with its values where they are to be shown. A document is the keys that differ.
func (r *Report) differences(of addrs.Object, a plan.Argument) []text.Sentence {
	name := text.Sentencef("%s", a.Name())
	if a.Opened {
		return []text.Sentence{text.Sentencef("the file that %s names", a.Name())}
	}
	if from, to, converts := conversion(a); converts {
		return []text.Sentence{name.Then(text.Sentencef(" goes from the type %s to %s", from, to))}
	}
	if r.Values == AllValues {
		if before, after := document(a.Before), document(a.After); before != cty.NilVal && after != cty.NilVal && !before.RawEquals(after) {
			return keysThatDiffer(a.Name(), before, after)
		}
	} else if r.Values == NoValues || !isNeeded(of, a) {
		return []text.Sentence{name}
	}
	return []text.Sentence{fromTo(a.Name(), a.Before, a.After)}
}

func fromTo(name string, before, after cty.Value) text.Sentence {
	old, now := eval.Show(before), eval.Show(after)
	if old == now { // unknown or sensitive in both
		return text.Sentencef("%s %s", name, now)
	}
	return text.Sentencef("%s %s -> %s", name, old, now)
}

// conversion reports whether only the type of a value differs.
func conversion(a plan.Argument) (from, to string, converts bool) {
	if !eval.Showable(a.Before) || !eval.Showable(a.After) || a.Before.IsNull() || a.After.IsNull() || a.Before.Type().Equals(a.After.Type()) {
		return "", "", false
	}
	converted, err := funcs.Convert(a.Before, a.After.Type())
	return a.Before.Type().FriendlyName(), a.After.Type().FriendlyName(), err == nil && converted.RawEquals(a.After)
}

// maxNeeded is the length of the longest value that is shown unasked.
const maxNeeded = 60

func isNeeded(of addrs.Object, a plan.Argument) bool {
	if !eval.Showable(a.Before) || !eval.Showable(a.After) || max(len(eval.Show(a.Before)), len(eval.Show(a.After))) > maxNeeded {
		return false
	}
	isVersion := of.Kind == addrs.ModuleCall && a.Name() == "version"
	if isVersion || tables.Shows(of.Type, a.Path) {
		return true
	}
	for _, v := range cty.DeepValues(cty.TupleVal([]cty.Value{a.Before, a.After})) {
		ty := v.Type()
		hasOwnKeys := (ty.IsMapType() || ty.IsObjectType()) && !v.IsNull()
		if hasOwnKeys || ty == cty.String && !v.IsNull() && !isChoice(a.Field, v.AsString()) {
			return false
		}
	}
	return true
}

func isChoice(field *schema.Field, value string) bool {
	return field != nil && slices.Contains(field.Choices, value)
}

// document returns the object that a text spells in JSON or YAML, or cty.NilVal.
func document(v cty.Value) cty.Value {
	if !eval.Showable(v) || v.IsNull() || v.Type() != cty.String || !strings.ContainsAny(v.AsString(), "{\n") {
		return cty.NilVal
	}
	for _, decoder := range []string{"jsondecode", "yamldecode"} {
		if decoded, err := funcs.CallIn(nil, decoder, []cty.Value{v}); err == nil && decoded.Type().IsObjectType() {
			return decoded
		}
	}
	return cty.NilVal
}

func keysThatDiffer(name string, before, after cty.Value) (differences []text.Sentence) {
	for _, path := range change.Differences(nil, before, after) {
		if len(path) == 0 || path[len(path)-1] != (addrs.Shape{}) {
			differences = append(differences, fromTo(name+path.String(), memberAt(before, path), memberAt(after, path)))
		}
	}
	return differences
}

// memberAt returns cty.NilVal where a decoded document has no such member.
func memberAt(v cty.Value, path addrs.Path) cty.Value {
	for _, step := range path {
		if v == cty.NilVal {
			break
		}
		v = change.MembersOf(v)[step]
	}
	return v
}
