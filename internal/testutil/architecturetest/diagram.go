// Package architecturetest makes architecture pictures for the tests of their formats.
package architecturetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/internal/diagram/architecture"
)

// Diagram returns an architecture of that many nodes, in boxes three deep, and of about that many arrows.
func Diagram(seed uint64, nodes, arrows int) *architecture.Diagram {
	random := rand.New(rand.NewPCG(seed, 0))
	words := func(most int) string { return strings.Repeat("word ", random.IntN(most)) + "end" }
	d := &architecture.Diagram{Title: "Seeded", Notes: []string{words(60)}}
	var open []*architecture.Node
	for i := range nodes {
		n := &architecture.Node{
			Index: i, ID: fmt.Sprint("x.n", i), Heading: words(4), Detail: words(7), Captions: slices.Repeat([]string{words(7)}, random.IntN(3)),
			Icon: "cloud", Colour: architecture.Colour{Strong: "#7C4DDB"}, Column: architecture.Column(random.IntN(5)),
		}
		if len(open) > 0 && random.IntN(3) == 0 {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			n.Parent = open[len(open)-1]
			n.Parent.Children = append(n.Parent.Children, n)
		}
		if n.Box = len(open) < 3 && random.IntN(4) == 0; n.Box {
			open = append(open, n)
		}
		d.Nodes = append(d.Nodes, n)
	}
	kinds := []architecture.Kind{architecture.Traffic, architecture.Peering, architecture.Route, architecture.Access, architecture.Uses}
	labels := []string{"", "", "", ":80", ":5432", "10.100.0.0/16, 10.200.0.0/16, 192.168.0.0/24"}
	for range arrows {
		e := architecture.Edge{From: d.Nodes[random.IntN(nodes)], To: d.Nodes[random.IntN(nodes)], Kind: kinds[random.IntN(len(kinds))], Label: labels[random.IntN(len(labels))]}
		e.Both = e.Kind == architecture.Peering
		isDrawn := slices.ContainsFunc(d.Edges, func(old architecture.Edge) bool { return old.From == e.From && old.To == e.To })
		if !isDrawn && !e.From.Holds(e.To) && !e.To.Holds(e.From) {
			d.Edges = append(d.Edges, e)
		}
	}
	return d
}
