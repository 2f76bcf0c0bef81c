package globalref

import (
	"fmt"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
)

// An UnknownAddressError says that an address names nothing in the configuration.
type UnknownAddressError struct {
	Ref addrs.Ref
	// Nearest holds addresses that do name something, the most alike first.
	Nearest []string
}

func (e *UnknownAddressError) Error() string {
	return e.Ref.String() + " names nothing in this configuration" + listed(e.Nearest)
}

func listed(nearest []string) string {
	if len(nearest) == 0 {
		return ""
	}
	return "; the nearest addresses are:\n  " + strings.Join(nearest, "\n  ")
}

// Parse is [addrs.Parse] for what a person typed: its error names the nearest
// addresses in the configuration.
func (a *Analyzer) Parse(text string) (addrs.Ref, error) {
	ref, err := addrs.Parse(text)
	if err != nil {
		err = fmt.Errorf("%w%s", err, listed(a.root.Nearest(text)))
	}
	return ref, err
}

// resolve returns the addresses under which the graph knows refs.
func (a *Analyzer) resolve(refs ...addrs.Ref) ([]addrs.Ref, error) {
	var resolved []addrs.Ref
	for _, ref := range refs {
		found, nearest := a.root.Resolve(ref)
		if found == nil && slices.ContainsFunc(a.graph.Find(ref), func(n *graph.Node) bool { return n.Ref().Compare(ref) == 0 }) {
			found = []addrs.Ref{ref} // a path that only an instance's key gives
		}
		if found == nil {
			return nil, &UnknownAddressError{ref, nearest}
		}
		resolved = append(resolved, found...)
	}
	return resolved, nil
}

// Find returns the nodes of [Analyzer.Graph] that a change at any of refs
// touches first. Beyond what the graph prints, it accepts module.a.o for an
// output, instance keys, and a lone block without its [0].
func (a *Analyzer) Find(refs ...addrs.Ref) ([]*graph.Node, error) { return a.findIn(a.graph, refs) }

func (a *Analyzer) findIn(g *graph.Graph, refs []addrs.Ref) ([]*graph.Node, error) {
	resolved, err := a.resolve(refs...)
	var nodes []*graph.Node
	for _, ref := range resolved {
		// An instance that these values do not make stands for all, as others may.
		if len(g.Find(addrs.Ref{Object: ref.Object})) == 0 {
			ref.Object = ref.Object.Unkeyed()
		}
		nodes = append(nodes, g.Find(ref)...)
	}
	return nodes, err
}
