package change_test

import (
	"testing"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// lastCommit opens the change that a repository's last commit makes.
func lastCommit(t testing.TB, dir string) *roots.Pair {
	t.Helper()
	pair, err := roots.Open(t.Context(), roots.Request{Dir: dir, Base: "HEAD^", Head: "HEAD"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pair.Close)
	return pair
}

func compare(t testing.TB, pair *roots.Pair) *change.Report {
	t.Helper()
	report, err := change.Compare(t.Context(), pair, change.Options{Providers: providers.Embedded()})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func planOne(t *testing.T, pair *roots.Pair) *change.Single {
	t.Helper()
	base, head, err := pair.LoadOne("", roots.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p, err := change.One(t.Context(), base, head, pair.Changed, providers.Embedded())
	if err != nil {
		t.Fatal(err)
	}
	return p
}
