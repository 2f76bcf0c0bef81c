package roots

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/internal/config"
)

// A SettingsEdit is a part of the settings that a change edits.
type SettingsEdit struct {
	Part  string // such as fail_on, or root "envs/*"
	Range hcl.Range
	// InBase says that the range is the base's, as the head lacks the part.
	InBase bool

	pattern string // of a root block
}

// joinSettings reads the base's settings, and lets each side's know of the
// other's, so that a change cannot switch off its own review.
func (p *Pair) joinSettings(request Request) {
	kinds := request.Kinds
	request.Kinds = nil
	// Settings with an error are zero, and so cannot block the change that mends them.
	base, _ := p.Base.findSettings(request)
	head := p.Head.Settings
	p.SettingsEdits = head.editsSince(base)

	failOn := slices.Clone(head.FailOn)
	for _, kind := range base.FailOn {
		isValid := kinds == nil || slices.Contains(kinds, kind)
		if isValid && !slices.Contains(failOn, kind) {
			failOn = append(failOn, kind)
		}
	}
	p.Base.Settings = base
	p.Base.Settings.other = &head
	p.Base.Settings.borrows = true
	p.Base.Settings.FailOn = failOn
	p.Head.Settings.other = &base
	p.Head.Settings.FailOn = failOn
}

func (s Settings) editsSince(base Settings) (edits []SettingsEdit) {
	whole := SettingsEdit{Range: config.StartOf(cmp.Or(s.file, base.file)), InBase: s.file == ""}
	compare := func(part string, before, after []string) {
		if !slices.Equal(slices.Sorted(slices.Values(before)), slices.Sorted(slices.Values(after))) {
			whole.Part = part
			edits = append(edits, whole)
		}
	}
	compare("fail_on", base.FailOn, s.FailOn)
	compare("roots.include", base.include, s.include)
	compare("roots.ignore", base.ignore, s.ignore)

	isSame := func(a, b rootBlock) bool { return a.tokens == b.tokens }
	lacking := func(these, others []rootBlock) []rootBlock {
		return slices.DeleteFunc(slices.Clone(these), func(a rootBlock) bool {
			return slices.ContainsFunc(others, func(b rootBlock) bool { return isSame(a, b) })
		})
	}
	new, gone := lacking(s.blocks, base.blocks), lacking(base.blocks, s.blocks)
	if len(new)+len(gone) == 0 && !slices.EqualFunc(s.blocks, base.blocks, isSame) {
		new = s.blocks // later ones win, and their order differs
	}
	for i, b := range slices.Concat(new, gone) {
		if !slices.ContainsFunc(edits, func(e SettingsEdit) bool { return e.pattern == b.pattern }) {
			edits = append(edits, SettingsEdit{Part: fmt.Sprintf("root %q", b.pattern), Range: b.at, InBase: i >= len(new), pattern: b.pattern})
		}
	}
	return edits
}

// SettingsEditsOf returns those that bear on how a root is run.
func (p *Pair) SettingsEditsOf(dir string) []SettingsEdit {
	return slices.DeleteFunc(slices.Clone(p.SettingsEdits), func(e SettingsEdit) bool {
		s := p.Head.Settings
		if e.InBase {
			s = p.Base.Settings
		}
		return e.pattern == "" || !s.matches(e.pattern, dir)
	})
}
