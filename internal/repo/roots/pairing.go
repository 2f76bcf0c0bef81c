package roots

import (
	"cmp"
	"slices"
)

// An EnvironmentPair is one environment of a root in two revisions. A side is
// nil where the environment is new or deleted.
type EnvironmentPair struct {
	Name       string
	Base, Head *Environment
}

// PairEnvironments pairs a root's environments, and sorts them by name. A
// directory is empty where its revision lacks the root.
func PairEnvironments(base *Layout, baseDir string, head *Layout, headDir string) []EnvironmentPair {
	var before, after []Environment
	if baseDir != "" {
		before = base.Environments(baseDir)
	}
	if headDir != "" {
		after = head.Environments(headDir)
	}
	return base.pairEnvironments(before, after)
}

// WithoutNewSettings pairs a root's environments as the base would run them,
// where only the head's settings say how it is run. Otherwise it returns none.
// These pairs show what the new settings may hide.
func WithoutNewSettings(base *Layout, baseDir string, head *Layout, headDir string) []EnvironmentPair {
	s := base.Settings
	if baseDir == "" || len(s.ownBlocksFor(baseDir)) > 0 || len(s.blocksFor(baseDir))+len(head.Settings.blocksFor(cmp.Or(headDir, baseDir))) == 0 {
		return nil
	}
	var after []Environment
	if headDir != "" {
		after = head.environmentsBy(headDir, nil)
	}
	pairs := base.pairEnvironments(base.environmentsBy(baseDir, nil), after)
	return slices.DeleteFunc(pairs, func(p EnvironmentPair) bool { return p.Base == nil })
}

// pairEnvironments is called on the base.
func (l *Layout) pairEnvironments(before, after []Environment) (pairs []EnvironmentPair) {
	before, after = slices.Clone(before), slices.Clone(after)
	if len(before) > 0 && len(after) > 0 {
		if slices.ContainsFunc(before, func(e Environment) bool { return e.Err() != nil }) {
			before = l.borrow(after)
		}
		before, after = withDefaultOf(after, before), withDefaultOf(before, after)
	}
	unpaired := map[string]*Environment{}
	for i := range before {
		unpaired[before[i].Name] = &before[i]
	}
	for i, env := range after {
		pairs = append(pairs, EnvironmentPair{env.Name, unpaired[env.Name], &after[i]})
		delete(unpaired, env.Name)
	}
	for i, env := range before {
		// A second file of one stem lengthens the name of the first.
		renamed := slices.IndexFunc(pairs, func(p EnvironmentPair) bool {
			return p.Base == nil && env.Origin == VarFile && slices.Equal(p.Head.VarFiles, env.VarFiles)
		})
		switch {
		case unpaired[env.Name] == nil:
		case renamed >= 0:
			pairs[renamed].Base = &before[i]
		case !slices.ContainsFunc(after, func(e Environment) bool { return e.Err() != nil }): // else it is not known to be gone
			pairs = append(pairs, EnvironmentPair{Name: env.Name, Base: &before[i]})
		}
	}
	slices.SortFunc(pairs, func(a, b EnvironmentPair) int { return cmp.Compare(a.Name, b.Name) })
	return pairs
}

// borrow returns the head's environments as the base can run them. It serves
// where the base's settings fail, as they do on a file that came with them.
func (l *Layout) borrow(head []Environment) []Environment {
	borrowed := slices.Clone(head)
	absent := func(file string) bool { return !l.Has(file) }
	for i, env := range borrowed {
		borrowed[i].VarFiles = slices.DeleteFunc(slices.Clone(env.VarFiles), absent)
		borrowed[i].BackendFiles = slices.DeleteFunc(slices.Clone(env.BackendFiles), absent)
	}
	return borrowed
}

// withDefaultOf adds the other revision's default environment to these: a root's
// first var file does not destroy what was applied without one.
func withDefaultOf(other, these []Environment) []Environment {
	if other[0].Origin != Default || slices.ContainsFunc(these, func(e Environment) bool { return e.Name == DefaultEnvironment }) {
		return these
	}
	plain := other[0]
	plain.BackendFiles = nil
	return append(these, plain)
}
