// Package plan writes one root's plan as tofu would: as text, and in the JSON
// format of "tofu show -json".
package plan

import (
	"fmt"
	"io"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/output/term"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/text"
)

// Text writes a plan for a terminal.
func Text(w io.Writer, single *change.Single) error {
	p, t := single.Plan, &printer{style: term.StyleFor(w)}
	for _, c := range p.Changes {
		t.change(c)
	}
	for _, m := range p.Modules {
		t.module(m)
	}
	for _, provider := range p.Providers {
		t.heading("%s is configured differently (%s), which may change any of its resources", provider.Address, paths(provider.Arguments))
		t.line("")
	}
	t.count(p, len(single.Unplannable) > 0)
	t.unknowns(single.Unknowns)
	t.outputs(p.Outputs)
	_, err := io.WriteString(w, t.String())
	return err
}

type printer struct {
	strings.Builder
	style term.Style
}

func (t *printer) line(format string, args ...any) {
	t.WriteString(term.Safe(fmt.Sprintf(format, args...)) + "\n")
}

func (t *printer) heading(format string, args ...any) {
	t.WriteString(t.style.Bold(term.Safe("  # "+fmt.Sprintf(format, args...))) + "\n")
}

var actions = map[plan.Action]struct{ sign, certain, possible string }{
	plan.Create:  {"  +", "will be created", "may be created"},
	plan.Update:  {"  ~", "will be updated in-place", "may be updated in-place"},
	plan.Replace: {"-/+", "must be replaced", "may be replaced"},
	plan.Delete:  {"  -", "will be destroyed", "may be destroyed"},
	plan.Forget:  {"  .", "will be forgotten, and not destroyed", "may be forgotten, and not destroyed"},
}

func (t *printer) change(c *plan.Change) {
	if c.Action == plan.Move {
		t.heading("%s has moved to %s", c.Previous, c.Address)
		t.line("")
		return
	}
	words := actions[c.Action]
	if c.Reason == plan.NoFacts {
		words.possible = "may be updated or replaced"
	}
	if c.Certain {
		t.heading("%s %s", c.Address, words.certain)
	} else {
		t.heading("%s %s", c.Address, words.possible)
	}
	for _, note := range notes(c) {
		t.line("  # (%s)", note)
	}
	if c.CreateBeforeDestroy {
		words.sign = "+/-"
	}
	header := fmt.Sprintf("%s resource %q %q {", words.sign, c.Address.Type, c.Address.Name)
	if len(c.Arguments) == 0 {
		t.line("%s}\n", header)
		return
	}
	t.line("%s", header)
	t.arguments(c.Arguments, c.Before != nil)
	t.line("    }\n")
}

func notes(c *plan.Change) (notes []string) {
	switch {
	case c.Protection() == plan.Protected:
		notes = append(notes, "prevent_destroy is or was set")
	case c.Protection() == plan.MaybeProtected:
		notes = append(notes, "prevent_destroy may be set")
	case c.ForgetsOld:
		notes = append(notes, "destroy = false leaves the old object standing")
	}
	if c.Previous != nil {
		notes = append(notes, "moved from "+c.Previous.String())
	}
	switch {
	case c.Reason == plan.ByTrigger:
		notes = append(notes, "replace_triggered_by names "+c.Trigger)
	case c.Reason == plan.NoResource && c.Action == plan.Delete:
		notes = append(notes, "it is not in the configuration")
	case c.Reason == plan.NoKey && c.Action == plan.Delete:
		notes = append(notes, "count, for_each or enabled no longer gives it")
	case c.Reason == plan.NoFacts:
		notes = append(notes, "no provider facts tell which")
	case c.Reason == plan.Imported:
		notes = append(notes, "it is imported")
	}
	for _, in := range []*eval.Instance{c.After, c.Before} {
		if in == nil {
			continue
		}
		if origins := eval.Origins(in.Expansion()); len(origins) > 0 {
			return append(notes, "its instances depend on "+text.Some(origins, 3, ", "))
		}
	}
	return notes
}

func (t *printer) module(m *plan.Change) {
	what := map[plan.Action]string{plan.Create: "is added", plan.Update: "changes", plan.Delete: "is removed"}[m.Action]
	t.heading("%s %s; it is not installed, so its resources are not listed", m.Address, what)
	header := fmt.Sprintf("%s module %q {", actions[m.Action].sign, m.Address.Name)
	t.line("%s", header)
	t.arguments(m.Arguments, m.Action == plan.Update)
	t.line("    }\n")
}

func paths(arguments []plan.Argument) string {
	return text.SomeOf(arguments, 5, ", ", plan.Argument.Name)
}

// arguments says what forces a replacement only of something that exists.
func (t *printer) arguments(arguments []plan.Argument, exists bool) {
	width := 0
	for _, a := range arguments {
		width = max(width, len(a.Name()))
	}
	for _, a := range arguments {
		comment := ""
		switch {
		case !exists:
		case a.Replaces == schema.Always && a.Certain:
			comment = " # forces replacement"
		case a.Replaces >= schema.Sometimes:
			comment = " # may force replacement"
		case !a.Certain:
			comment = " # may differ"
		}
		t.assignment("      ", fmt.Sprintf("%-*s", width, a.Name()), a.Before, a.After, comment)
	}
}

func (t *printer) assignment(indent, name string, before, after cty.Value, comment string) {
	old, now := wrapped(before, indent+"  "), wrapped(after, indent+"  ")
	sign, value := "~", old+" -> "+now
	switch {
	case before == cty.NilVal || before.IsNull():
		sign, value = "+", now
	case after == cty.NilVal || after.IsNull():
		sign = "-"
	case old == now && !after.IsWhollyKnown():
		value = old + " -> (known after apply)"
	case old == now:
		value = old
	}
	t.line("%s%s %s = %s%s", indent, sign, name, value, comment)
}

// maxWidth is the longest collection that stays on one line.
const maxWidth = 72

func wrapped(v cty.Value, indent string) string {
	shown := eval.Show(v)
	if len(shown) <= maxWidth || v.IsMarked() || !v.IsKnown() || !v.CanIterateElements() {
		return shown
	}
	keyed := shown[0] == '{'
	lines := []string{shown[:1]}
	for key, element := range v.Elements() {
		if keyed {
			lines = append(lines, indent+"  "+eval.ShowName(key.AsString())+" = "+wrapped(element, indent+"  "))
		} else {
			lines = append(lines, indent+"  "+wrapped(element, indent+"  ")+",")
		}
	}
	return strings.Join(append(lines, indent+shown[len(shown)-1:]), "\n")
}

// A tally counts as tofu does, where a replacement adds one and destroys one.
type tally struct{ add, change, destroy, forget int }

func (n tally) String() string {
	counts := fmt.Sprintf("%d to add, %d to change, %d to destroy", n.add, n.change, n.destroy)
	if n.forget > 0 {
		counts += fmt.Sprintf(", %d to forget", n.forget)
	}
	return counts + "."
}

func (t *printer) count(p *plan.Plan, isUnproved bool) {
	tallies := map[bool]tally{}
	for _, c := range p.Changes {
		n := tallies[c.Certain]
		switch c.Action {
		case plan.Create:
			n.add++
		case plan.Update:
			n.change++
		case plan.Replace:
			n.add++
			if c.ForgetsOld {
				n.forget++
			} else {
				n.destroy++
			}
		case plan.Delete:
			n.destroy++
		case plan.Forget:
			n.forget++
		}
		tallies[c.Certain] = n
	}
	if p.Empty() && isUnproved {
		t.WriteString(t.style.Bold("No change is certain.") + "\n")
		return
	} else if p.Empty() {
		t.WriteString(t.style.Bold("No resource changes.") + "\n")
		return
	}
	t.WriteString(t.style.Bold("Plan:") + " " + tallies[true].String() + "\n")
	if possible := tallies[false]; possible != (tally{}) {
		t.line("Possibly also: %s", possible)
	}
	if len(p.Modules) > 0 {
		t.line("Not counted: the resources of %s.", text.SomeOf(p.Modules, 3, ", ", func(m *plan.Change) string { return m.Address.String() }))
	}
	if len(p.Providers) > 0 {
		t.line("Not counted: what follows from %s.", text.SomeOf(p.Providers, 3, ", ", func(c *plan.Change) string { return c.Address.String() }))
	}
}

func (t *printer) outputs(outputs []plan.Output) {
	title := "\nChanges to Outputs:"
	for _, o := range outputs {
		if !o.Changed || o.Before == cty.NilVal && o.After.IsNull() {
			continue
		}
		if title != "" {
			t.line("%s", title)
			title = ""
		}
		t.assignment("  ", o.Name, o.Before, o.After, "")
	}
}

func (t *printer) unknowns(all []change.Unknown) {
	if len(all) > 0 {
		t.line("\nNot known:")
	}
	for _, u := range all {
		place := ""
		if u.Range != nil {
			place = " (" + u.String() + ")"
		}
		t.line("  %s%s. %s", u.Summary, place, u.Remedy)
	}
}
