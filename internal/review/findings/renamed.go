package findings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/text"
)

// maxCandidates bounds the pairs that are weighed for one type. Past it, what
// is lost counts as removed.
const maxCandidates = 1_000_000

// A candidate is a lost object and a new one that it may have become.
type candidate struct {
	old, new config.Declaration
	score    float64
}

// guessRenames pairs lost objects with the new ones most like them. A renamed
// call accounts for all that is in it.
func guessRenames(p *pass, lost []config.Declaration) map[config.Declaration]config.Declaration {
	news := map[string][]config.Declaration{}
	acted := map[string]bool{}
	for _, a := range p.Plan.Actions {
		acted[a.Address.Unkeyed().String()] = true
	}
	hasNewInstance := func(d config.Declaration) bool { return !d.IsLeaf() || acted[d.Addr().String()] }
	for _, came := range p.Match.Came {
		for d := range came.Within() {
			if _, kept := p.Match.Was[d]; !kept && hasNewInstance(d) {
				news[family(d)] = append(news[family(d)], d)
			}
		}
	}
	olds := map[string]int{}
	for _, d := range lost {
		olds[family(d)]++
	}
	var candidates []candidate
	sharesInstance := instanceMatcher(p)
	for _, old := range lost {
		if kin := news[family(old)]; len(kin)*olds[family(old)] <= maxCandidates {
			home := p.Match.Translate(p.Base.Tree(), old.Addr()).Module
			for _, new := range kin {
				// On the way into or out of a module, expressions become variables,
				// so less will do; but an object in the same module is likelier.
				switch score := likeness(old, new); {
				case score > 0.5 && home.Compare(new.Tree.Addr) == 0:
					candidates = append(candidates, candidate{old, new, score})
				case score >= 0.5 && home.Compare(new.Tree.Addr) != 0:
					candidates = append(candidates, candidate{old, new, score - 0.1})
				case score == 0.5 && sharesInstance(old, new): // as where count also became for_each
					candidates = append(candidates, candidate{old, new, score})
				}
			}
		}
	}
	// Calls come before the resources in them, and outer calls before inner ones.
	level := func(c candidate) int {
		if c.old.Call == nil {
			return config.MaxModuleDepth + 1
		}
		return len(c.old.Tree.Addr)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(level(a)-level(b), cmp.Compare(b.score, a.score)) })
	renames, taken := map[config.Declaration]config.Declaration{}, map[config.Declaration]config.Declaration{}
	for _, c := range candidates {
		if !isWithinAny(c.old, renames) && !isWithinAny(c.new, taken) {
			renames[c.old], taken[c.new] = c.new, c.old
		}
	}
	return renames
}

// instanceMatcher returns a test of whether an instance that is deleted with one object has all the values of one that is created with another.
func instanceMatcher(p *pass) func(old, new config.Declaration) bool {
	deleted := memo.Func(func(d config.Declaration) map[string]leaves {
		return valuesOf(p.Plan.Result, p.Match.Translate(p.Base.Tree(), d.Addr()), plan.Delete)
	})
	created := memo.Func(func(d config.Declaration) map[string]leaves { return valuesOf(p.Plan.Result, d.Addr(), plan.Create) })
	return func(old, new config.Declaration) bool {
		if len(deleted(old))*len(created(new)) > maxWeighed {
			return false
		}
		for _, before := range deleted(old) {
			for _, after := range created(new) {
				if len(before) > 0 && len(before) == len(after) && before.shared(after) == len(before) {
					return true
				}
			}
		}
		return false
	}
}

// family is equal for objects between which a moved block can stand.
func family(d config.Declaration) string {
	if d.Call == nil {
		return d.Type
	}
	source, _ := config.String(d.Call.Source)
	if config.IsLocal(source) {
		return "local module"
	}
	source, _, _ = strings.Cut(source, "?")
	return "module " + source
}

// likeness is above one half where two objects are likelier one than two. Half
// of it is for having the same arguments, and half for their expressions; a
// like name adds to it.
func likeness(old, new config.Declaration) float64 {
	sameName := plainName(old.Name.Name) == plainName(new.Name.Name)
	if old.Call != nil && !sameName && !sameModule(old.Child(), new.Child()) {
		return 0
	}
	before, after := fingerprints(old), fingerprints(new)
	points, all := 0, len(after)
	for name, was := range before {
		switch is, shared := after[name]; {
		case !shared:
			all++
		case is == was:
			points += 2
		default:
			points++
		}
	}
	score := 1.0
	if all > 0 {
		score = float64(points) / float64(2*all)
	}
	if sameName {
		score += 0.51
	}
	return score
}

// sameModule reports whether two calls are of one module, be it in another directory.
func sameModule(old, new *config.Tree) bool {
	if old.Module == nil || new.Module == nil || old.Installed || old.Module.Dir == new.Module.Dir {
		return true
	}
	resources := func(m *config.Module) []string { return slices.Sorted(slices.Values(m.Names(addrs.Resource))) }
	return slices.Equal(resources(old.Module), resources(new.Module))
}

var nameFolder = strings.NewReplacer("-", "", "_", "")

func plainName(name string) string { return nameFolder.Replace(strings.ToLower(name)) }

func fingerprints(d config.Declaration) map[string]string {
	type key struct{ *config.Object }
	return config.Derive(d.Tree.Module, key{d.Object}, func() map[string]string { return syntaxdiff.Fingerprints(d.Tree.Module, d.Args) })
}

// renaming returns the finding about a rename, to which a moved block may yet be added.
func renaming(p *pass, old, new config.Declaration) *Finding {
	from, to := p.Match.Translate(p.Base.Tree(), old.Addr()), new.Addr()
	t := &moveTrial{old: from, new: to, lost: p.planned(from, plan.Delete), gained: p.planned(to, plan.Create), inModule: true}
	from.Module, to.Module = from.Module[t.depth():], to.Module[t.depth():]
	return &Finding{
		Kind: Renamed, trial: t, Object: t.old, Location: p.At(new.Range, false),
		Summary: text.Sentencef("%s seems to be renamed to %s, with no moved block", from, to),
		Advice:  text.Sentencef("A plan destroys it and creates it anew."),
	}
}
