package permission

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/system"
	words "github.com/refgraph/refgraph/internal/text"
)

// entries returns one for each principal, resource and set of conditions, with the rules of each.
func (r *reader) entries(rules []*rule) (all []*system.Access, of map[*system.Access][]*rule) {
	type key struct {
		from, to      system.Party
		when, unknown string
		fromName      string // of principals that are shown alike and differ
	}
	byKey := map[key]*system.Access{}
	of = map[*system.Access][]*rule{}
	for _, piece := range rules {
		k := key{from: piece.principal(), to: piece.to[0].party(), when: strings.Join(piece.when.words(), "\x00")}
		for _, u := range distinct(piece.when.unknowns()) {
			k.unknown += fmt.Sprint(u.Kind, u.Name, "\x00")
		}
		if k.from.Thing == nil {
			k.fromName = piece.from[0].name
		}
		if byKey[k] == nil {
			byKey[k] = &system.Access{Kind: system.Permission, From: k.from, To: k.to, FromValue: piece.from[0].value, ToValue: piece.to[0].value}
			all = append(all, byKey[k])
		}
		of[byKey[k]] = append(of[byKey[k]], piece)
	}
	for _, entry := range all {
		r.describe(entry, of[entry])
	}
	slices.SortStableFunc(all, func(a, b *system.Access) int {
		return cmp.Or(compareParties(a.From, b.From), compareParties(a.To, b.To), slices.Compare(a.Allows, b.Allows), slices.Compare(a.Conditions, b.Conditions))
	})
	return all, of
}

func compareParties(a, b system.Party) int {
	if a.Thing != nil && b.Thing != nil {
		return cmp.Or(cmp.Compare(a.Name, b.Name), a.Thing.Compare(b.Thing))
	}
	return cmp.Compare(a.Name, b.Name)
}

func (r *rule) principal() system.Party {
	if r.isFromAnyone() {
		return system.Party{Name: system.Anyone}
	}
	return r.from[0].party()
}

// describe fills in an entry from its rules.
func (r *reader) describe(entry *system.Access, rules []*rule) {
	// The widest actions come first.
	slices.SortStableFunc(rules, func(a, b *rule) int {
		return cmp.Or(cmp.Compare(b.action.breadth(), a.action.breadth()), cmp.Compare(a.action[0].shown, b.action[0].shown))
	})
	var paths, remarks, denied notes
	isWhole := map[string]bool{}
	for _, piece := range rules {
		isWhole[piece.allows()] = isWhole[piece.allows()] || piece.path() == ""
	}
	var via, denies []*system.Thing
	for _, piece := range rules {
		action := piece.allows()
		entry.Allows = append(entry.Allows, action)
		entry.Exposed = entry.Exposed || piece.isFromAnyone()
		entry.Privileged = entry.Privileged || piece.isPrivileged()
		entry.RunAs = append(entry.RunAs, piece.runAs...)
		entry.Unknowns = append(entry.Unknowns, piece.when.unknowns()...)
		via = append(via, piece.via...)
		if !isWhole[action] {
			paths.add(action, piece.path())
		}
		for _, crossing := range slices.Concat(piece.from[1:], piece.action[1:], piece.to[1:]) {
			remarks.add("only where it is also "+crossing.written(), action)
		}
		for _, e := range piece.except {
			if e.kind == deny && piece.isWorthSaying(e) {
				denied.add(piece.reachOf(e), e.allows())
				denies = append(denies, e.via[0])
			}
		}
		for _, remark := range []string{piece.exceptions(notResource, "except on "), piece.exceptions(notPrincipal, "except for ")} {
			if remark != "" {
				remarks.add(remark, action)
			}
		}
	}
	entry.Allows = unique(entry.Allows)
	entry.Via = unique(slices.Concat(via, denies))
	entry.Unknowns = distinct(entry.Unknowns)
	if entry.RunAs = unique(entry.RunAs); entry.RunAs == nil {
		entry.RunAs = r.runners[rules[0].from[0].id()]
	}
	entry.Conditions = slices.Concat(rules[0].when.words(), paths.ofPaths(len(entry.Allows)), remarks.keys)
	for _, reach := range denied.keys {
		entry.Conditions = append(entry.Conditions, "a Deny of "+strings.Join(unique(denied.lists[reach]), ", ")+reach)
	}
}

// notes holds lists of words by a key, in the order in which they came.
type notes struct {
	keys  []string
	lists map[string][]string
}

func (n *notes) add(key, item string) {
	if n.lists == nil {
		n.lists = map[string][]string{}
	}
	if n.lists[key] == nil {
		n.keys = append(n.keys, key)
	}
	n.lists[key] = append(n.lists[key], item)
}

// ofPaths words the paths of each action. It names the actions unless all have the same.
func (n *notes) ofPaths(actions int) (shown []string) {
	var byPaths notes
	for _, action := range n.keys {
		byPaths.add("on "+strings.Join(unique(slices.Sorted(slices.Values(n.lists[action]))), ", "), action)
	}
	for _, paths := range byPaths.keys {
		if having := byPaths.lists[paths]; len(having) < actions {
			paths = words.Some(having, 3, ", ") + " " + paths
		}
		shown = append(shown, paths)
	}
	return shown
}

// path returns that below the resource, or "" for the resource itself and for all that is in it.
func (r *rule) path() string {
	if to := r.to[0]; !slices.Contains([]string{"", "*", "/*", ":*"}, to.below) {
		return strings.TrimSpace(to.shownBelow)
	}
	return ""
}

// allows returns the action as written, with those that NotAction leaves out.
func (r *rule) allows() string { return r.action[0].shown + r.exceptions(notAction, " except ") }

// exceptions lists the rule's own exceptions of one kind, after some words.
func (r *rule) exceptions(k kind, start string) string {
	var shown []string
	for _, e := range r.except {
		if e.kind == k {
			shown = append(shown, map[kind]set{notAction: e.action, notResource: e.to, notPrincipal: e.from}[k][0].written())
		}
	}
	if shown == nil {
		return ""
	}
	slices.Sort(shown)
	return start + strings.Join(slices.Compact(shown), ", ")
}

// isWorthSaying keeps each bucket's own Deny from being listed beside every wildcard, and each identity's beside all that is public.
func (r *rule) isWorthSaying(denying *rule) bool {
	isOfOneResource := denying.from[0].isEvery() && r.to[0].mayBeAnother() && denying.to[0].key != ""
	isOfOnePrincipal := !denying.from.covers(r.from) && denying.to[0].mayBeAnother()
	return !isOfOneResource && !isOfOnePrincipal
}

// reachOf words where, for whom and when a Deny takes a part of a rule.
func (r *rule) reachOf(e *rule) (remark string) {
	if !e.from.covers(r.from) {
		remark = " for " + e.from[0].written()
	}
	if to := e.to[0]; to.id() != r.to[0].id() && !to.isEvery() {
		remark += " on " + to.written()
	} else if path := e.path(); path != "" {
		remark += " on " + path
	}
	remark += e.exceptions(notResource, " except on ") + e.exceptions(notPrincipal, " except for ")
	if when := e.when.words(); len(when) > 0 {
		return remark + " applies " + strings.Join(when, " and ")
	} else if len(e.when) > 0 {
		return remark + " may apply"
	}
	return remark + " applies"
}

// unique keeps the first of equal items.
func unique[T comparable](items []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeats := seen[item]
		seen[item] = true
		return repeats
	})
}

// distinct sorts some unknowns, and keeps one of those that say the same of one argument.
func distinct(all []system.Unknown) []system.Unknown {
	compare := func(a, b system.Unknown) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), a.Of.Compare(b.Of), cmp.Compare(a.Argument, b.Argument))
	}
	slices.SortStableFunc(all, compare)
	return slices.CompactFunc(all, func(a, b system.Unknown) bool { return compare(a, b) == 0 })
}

func unknownsOf(all []*unread) (found []system.Unknown) {
	for _, u := range all {
		found = append(found, u.unknowns...)
	}
	return distinct(found)
}
