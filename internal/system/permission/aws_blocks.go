package permission

import (
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// applyBlocks takes away what the public access blocks do that are no gates:
// an account's, and that of a bucket which is managed elsewhere.
func (a *aws) applyBlocks() {
	account, own := a.table.Parts["account block"], a.table.Parts["bucket block"]
	for _, block := range a.ofType(account.On) {
		a.applyBlock(block, account, func(r *rule) bool { return inOneAccount(block, r.via[0]) })
	}
	for _, block := range a.ofType(own.On) {
		for _, bucket := range a.holders(block, map[string]string{own.Arguments["bucket"]: a.table.Parts["bucket"].On}) {
			if bucket.key == "" {
				a.applyBlock(block, own, func(r *rule) bool { return r.to[0].name == bucket.name })
			}
		}
	}
}

func (a *aws) applyBlock(block *system.Thing, part *tables.Part, isFor func(*rule) bool) {
	a.grants = slices.DeleteFunc(a.grants, func(r *rule) bool {
		if !r.isFromAnyone() || !strings.HasPrefix(r.to[0].name, "s3:") || a.is("cdn", r.via[0]) || !isFor(r) {
			return false
		}
		// An ACL allows by words of its own, and a policy by actions.
		setting := part.Arguments["acls"]
		if strings.ContainsAny(r.action[0].name, ":*") {
			setting = part.Arguments["policy"]
		}
		v := a.judge(source{Thing: block}, tables.Selector{When: map[string]string{setting: "true"}})
		doubts := v.doubts.and(a.existence(block)...)
		r.via = slices.Concat(r.via, []*system.Thing{block})
		if v.picks {
			r.when = r.when.and(doubts...)
		}
		return v.picks && len(doubts) == 0
	})
}

// inOneAccount reports whether two things surely are.
func inOneAccount(x, y *system.Thing) bool {
	if accounts := accountsOf(x); len(accounts) == 1 && slices.Equal(accounts, accountsOf(y)) {
		return true
	}
	return x.Root == y.Root && eval.Same(x.Instance.Provider(), y.Instance.Provider())
}
