// Package glob matches addresses against patterns.
//
// In a pattern, * is any text, dots included, and ? is one character. Brackets
// are keys, never character classes: [0] and ["k"] are that key, and [*] is any.
// A pattern may start in any module, and one without keys matches all instances.
package glob

import (
	"regexp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
)

const (
	key         = `\[(?:"(?:[^"\\]|\\.)*"|\d+|\*)\]`
	optionalKey = `(?:` + key + `)?`
	anyModules  = `(?:module\.[^.\[]+` + optionalKey + `\.)*`
)

var (
	keys   = regexp.MustCompile(key)
	tokens = regexp.MustCompile(`(?s)` + key + `|.`)
)

// Is reports whether text is a pattern and not a plain address.
func Is(text string) bool { return strings.ContainsAny(keys.ReplaceAllString(text, ""), "*?") }

// Find returns the nodes of the objects that match. A module call brings all
// that is in it. Only where no object matches are attribute paths tried, so
// that *policy* does not find every resource with a policy argument.
func Find(g *graph.Graph, pattern string) (found []*graph.Node) {
	expression := compile(g, pattern)
	matches := map[*graph.Object]bool{}
	modules := map[string]bool{}
	for _, n := range g.AllNodes() {
		o := n.Object
		if _, known := matches[o]; !known {
			// Address order puts a call before what is in it.
			address, isCall := o.Addr.String(), o.Addr.Kind == addrs.ModuleCall
			matches[o] = modules[o.Addr.Module.String()] || expression.MatchString(address) ||
				isCall && strings.HasSuffix(pattern, ".*") && expression.MatchString(address+".")
			if isCall {
				modules[address] = matches[o]
			}
		}
		if matches[o] {
			found = append(found, n)
		}
	}
	if found != nil {
		return found
	}
	for _, n := range g.AllNodes() {
		if expression.MatchString(n.String()) {
			found = append(found, n)
		}
	}
	return found
}

// Refs is [Find] as addresses. None lies within another.
func Refs(g *graph.Graph, pattern string) (refs []addrs.Ref) {
	var last *graph.Node
	for _, n := range Find(g, pattern) {
		// Address order puts a path before those that go on from it.
		isWithinLast := last != nil && last.Object == n.Object && len(last.Path) <= len(n.Path) && slices.Equal(last.Path, n.Path[:len(last.Path)])
		if !isWithinLast {
			last = n
			refs = append(refs, n.Ref())
		}
	}
	return refs
}

// Modules returns the modules whose own addresses match.
func Modules(g *graph.Graph, pattern string) (found []addrs.Module) {
	expression := compile(g, pattern)
	for _, n := range g.AllNodes() {
		if o := n.Object.Addr; o.Kind == addrs.ModuleCall && len(n.Path) == 0 && expression.MatchString(o.String()) {
			found = append(found, o.Module.Child(o.Name, o.Key))
		}
	}
	return found
}

// Objects returns the instances that match.
func Objects(instances []addrs.Object, pattern string) []addrs.Object {
	expression := compileFor(pattern, true)
	return slices.DeleteFunc(slices.Clone(instances), func(o addrs.Object) bool { return !expression.MatchString(o.String()) })
}

// compile returns the pattern's expression. In a graph without keys, an object
// stands for all its instances, so the pattern's keys need not be there.
func compile(g *graph.Graph, pattern string) *regexp.Regexp {
	return compileFor(pattern, slices.ContainsFunc(g.AllNodes(), func(n *graph.Node) bool { return n.Object.Addr.Key != nil }))
}

func compileFor(pattern string, keyed bool) *regexp.Regexp {
	var b strings.Builder
	for _, token := range tokens.FindAllString(strings.ToValidUTF8(pattern, "\uFFFD"), -1) {
		switch {
		case token == "*":
			b.WriteString(".*")
		case token == "?":
			b.WriteString(".")
		case token == ".":
			b.WriteString(optionalKey + `\.`)
		case token == "[*]":
			b.WriteString(optionalKey)
		case !keys.MatchString(token):
			b.WriteString(regexp.QuoteMeta(token))
		case keyed:
			b.WriteString(`(?:` + regexp.QuoteMeta(token) + `|\[\*\])`)
		default:
			b.WriteString(`(?:` + regexp.QuoteMeta(token) + `)?`)
		}
	}
	return regexp.MustCompile(`^` + anyModules + b.String() + optionalKey + `$`)
}
