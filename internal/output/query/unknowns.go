package query

import (
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
)

// An Unknown is one as every document gives it.
type Unknown struct {
	ID      string        `json:"id"`
	Kind    unknowns.Kind `json:"kind"`
	Summary string        `json:"summary"`
	Remedy  string        `json:"remedy"`
	Range   *graph.Range  `json:"range"`
	InBase  bool          `json:"in_base,omitempty"`
}

// Unknowns is never nil, so that JSON has [] and not null.
func Unknowns(all []change.Unknown) []Unknown {
	converted := []Unknown{}
	for _, u := range all {
		converted = append(converted, Unknown{u.ID, u.Kind, u.Summary.String(), u.Remedy.String(), u.Range, u.InBase})
	}
	return converted
}
