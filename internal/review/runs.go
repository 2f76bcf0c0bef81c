package review

import (
	"cmp"
	"slices"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review/findings"
	"github.com/refgraph/refgraph/internal/text"
)

// A run is a root in one environment.
type run struct {
	dir string
	// environment is empty where the root has only its default, or all are meant.
	environment string
}

// runs is sorted, and holds each once.
type runs []run

func runOf(root *change.Root, environment string) run {
	if len(root.Plans) < 2 && environment == roots.DefaultEnvironment {
		environment = ""
	}
	return run{root.Dir, environment}
}

func (rs runs) with(r run) runs {
	i, found := slices.BinarySearchFunc(rs, r, func(a, b run) int {
		return cmp.Or(cmp.Compare(a.dir, b.dir), cmp.Compare(a.environment, b.environment))
	})
	if found {
		return rs
	}
	return slices.Insert(rs, i, r)
}

func (rs runs) byRoot() [][]run { return findings.Grouped(rs, func(r run) string { return r.dir }) }

// name lists the roots, each with its environments.
func (rs runs) name(limit int) text.Sentence {
	return text.List(rs.byRoot(), limit, ", ", func(ofRoot []run) text.Sentence {
		dir := ofRoot[0].dir
		environments := text.List(ofRoot, max(limit, 4), ", ", func(r run) text.Sentence { return text.Sentencef("%s", r.environment) })
		switch {
		case ofRoot[0].environment == "":
			return text.Sentencef("%s", dir)
		case dir == "." && len(ofRoot) == 1:
			return text.Sentencef("environment ").Then(environments)
		case dir == ".":
			return text.Sentencef("environments ").Then(environments)
		}
		return text.Sentencef("%s (", dir).Then(environments).Then(text.Sentencef(")"))
	})
}

// isOnly reports whether there is no need to say where something happens.
func (r *Report) isOnly(rs runs) bool { return r.Total == 1 && len(rs) == 1 && rs[0].environment == "" }

// in returns the end of a sentence that says where something happens.
func (r *Report) in(rs runs, limit int) text.Sentence {
	if len(rs) == 0 || r.isOnly(rs) {
		return text.Sentence{}
	}
	return text.Sentencef(", in ").Then(rs.name(limit))
}
