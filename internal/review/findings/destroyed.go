package findings

import (
	"cmp"
	"slices"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/text"
)

// byObject returns the changes that pass a test, those of one resource together.
func (p *pass) byObject(test func(*plan.Change) bool) [][]*plan.Change {
	passing := slices.DeleteFunc(slices.Clone(p.Plan.Result.Changes), func(c *plan.Change) bool { return !test(c) })
	return Grouped(passing, func(c *plan.Change) string { return c.Address.Unkeyed().String() })
}

// about starts a finding about the instances of one resource, and returns its verb.
func about(p *pass, kind Kind, changes []*plan.Change) (f *Finding, is string) {
	first := changes[0]
	f, is = &Finding{Kind: kind, Object: first.Address.Unkeyed(), Location: p.At(cmp.Or(first.After, first.Before).Object.Range, first.After == nil)}, "may be"
	for _, c := range changes {
		f.Instances = append(f.Instances, c.Address)
		if c.Certain {
			is = "is"
		}
	}
	return f, is
}

func replacements(p *pass) (found []*Finding) {
	for _, changes := range p.byObject(func(c *plan.Change) bool { return c.Action == plan.Replace }) {
		f, is := about(p, Replaced, changes)
		if !slices.ContainsFunc(changes, func(c *plan.Change) bool { return c.Reason != plan.NoFacts }) {
			f.Summary = text.Sentencef("%s may be updated or replaced", config.NameOf(f.Object))
			f.Advice = text.Sentencef("No provider facts tell which. After init, %s finds out what forces a replacement.", "refgraph providers learn")
		} else if forcing := forcingArguments(changes); len(forcing) > 0 {
			f.Summary = text.Sentencef("%s "+is+" replaced, for a change of %s", config.NameOf(f.Object), text.Some(forcing, maxListed, ", "))
			f.Advice = replacementAdvice(changes, text.Sentencef("To keep the object, leave that unchanged or list it in %s.", "ignore_changes"))
		} else {
			f.Summary = text.Sentencef("%s "+is+" replaced, as its replace_triggered_by names %s", config.NameOf(f.Object), changes[0].Trigger)
			f.Advice = replacementAdvice(changes, text.Sentencef("To keep the object, narrow the trigger."))
		}
		if changes[0].ForgetsOld {
			f.Advice = text.Sentencef("With %s the old object is left standing, and is no longer managed. Delete it yourself once nothing uses it.", "destroy = false")
		}
		found = append(found, f)
	}
	return found
}

func isCertain(c *plan.Change) bool { return c.Certain }

// replacementAdvice says how to avoid a replacement only where it is certain.
func replacementAdvice(changes []*plan.Change, avoid text.Sentence) text.Sentence {
	if !slices.ContainsFunc(changes, isCertain) {
		return text.Sentencef("Look for it in a real plan before the apply.")
	}
	if noun, holdsData := tables.HoldsData(changes[0].Address.Type); holdsData {
		return text.Sentencef("Save what the " + noun + " holds first. ").Then(avoid)
	}
	return avoid
}

func forcingArguments(changes []*plan.Change) (names []string) {
	for _, c := range changes {
		for _, a := range c.Arguments {
			if a.Replaces > schema.Never && c.Reason != plan.ByTrigger {
				names = append(names, a.Name())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var (
	hadWords = map[plan.Protection]string{plan.MaybeProtected: "may have had", plan.Protected: "had"}
	hasWords = map[plan.Protection]string{plan.MaybeProtected: "may have", plan.Protected: "has"}
)

func surelyFails(c *plan.Change) bool { return c.Certain && c.IsProtected == plan.Protected }

// protected reports what has prevent_destroy, unless its removal is reported already.
func protected(p *pass) (found []*Finding) {
	for _, changes := range p.byObject(func(c *plan.Change) bool { return c.Protection() != plan.Unprotected }) {
		f, is := about(p, Protected, changes)
		if slices.ContainsFunc(p.Found, f.hasSubjectOf) {
			continue
		}
		f.onlyReplaced = !slices.ContainsFunc(changes, func(c *plan.Change) bool { return c.Action == plan.Delete })
		what := "destroyed"
		if f.onlyReplaced {
			what = "replaced"
		}
		had, has := plan.Unprotected, plan.Unprotected
		for _, c := range changes {
			had = max(had, c.WasProtected)
			has = max(has, c.IsProtected)
		}
		f.Summary = text.Sentencef("%s "+is+" "+what+", though it "+hadWords[had]+" prevent_destroy", config.NameOf(f.Object))
		f.Advice = text.Sentencef("That protection is gone, so nothing will stop the apply. Save what it holds first.")
		if d, ok := p.Plan.Head.Tree().Find(f.Object); ok && has != plan.Unprotected {
			f.Summary = text.Sentencef("%s "+is+" "+what+", though it "+hasWords[has]+" prevent_destroy", config.NameOf(f.Object))
			f.Advice = text.Sentencef("Such a plan fails. Take the edit back, or lift the protection if the loss is meant.")
			if !slices.ContainsFunc(changes, surelyFails) {
				f.Advice = text.Sentencef("If so, the plan fails. Run a real one before you merge.")
			}
			f.Location = p.At(d.Range, false)
		}
		found = append(found, f)
	}
	return found
}
