package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/testutil"
)

type accessEntry struct {
	Change, From, To, Certainty string
	Allows, Unknowns            []string
}

// String spells an entry as the review cases do.
func (e accessEntry) String() string {
	s := map[string]string{"gained": "+", "lost": "-"}[e.Change] + e.From + ">" + e.To + ":" + strings.Join(slices.Sorted(slices.Values(e.Allows)), ",")
	if e.Certainty == "possible" {
		s += "?"
	}
	return strings.ReplaceAll(s, " ", "_")
}

func accessJSON(t *testing.T, dir string, args []string) []accessEntry {
	out := runIn(t, dir, slices.Concat([]string{"access", "--format", "json"}, args)...)
	var d reviewDocument
	if err := json.Unmarshal([]byte(out.stdout), &d); err != nil {
		t.Fatalf("refgraph access: %v\n%s", err, out.stderr)
	}
	testutil.ValidateJSON(t, "access", []byte(out.stdout))
	for _, e := range d.Access {
		isListed := func(id string) bool {
			return slices.ContainsFunc(d.Unknowns, func(u struct{ ID, Kind string }) bool { return u.ID == id })
		}
		if slices.ContainsFunc(e.Unknowns, isListed) != (e.Certainty == "possible") {
			t.Errorf("%s has the unknowns %v", e, e.Unknowns)
		}
	}
	return d.Access
}
