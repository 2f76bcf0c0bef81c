package main

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/testutil"
)

// A drawnPicture is the JSON of the architecture view.
type drawnPicture struct {
	Nodes []drawnNode
	Edges []drawnEdge
}

type drawnNode struct {
	ID, Label, Parent string
	Resources         []string
}

type drawnEdge struct{ From, To, Kind string }

// check follows the lines of [TestReviews] that are about a picture.
func (p *drawnPicture) check(t *testing.T, dir string, words []string) (got any, holds, isKnown bool) {
	switch words[0] {
	case "picture":
		out := runIn(t, dir, slices.Concat([]string{"graph"}, words[1:], []string{"--view", "architecture", "--format", "json"})...)
		testutil.ValidateJSON(t, "architecture", []byte(out.stdout))
		*p = drawnPicture{}
		return out, json.Unmarshal([]byte(out.stdout), p) == nil && len(p.Nodes) > 0, true
	case "arrow", "no-arrow":
		from, to := p.named(words[1]), p.named(words[3])
		found := slices.ContainsFunc(p.Edges, func(e drawnEdge) bool {
			return from[e.From] && to[e.To] && (len(words) == 4 || e.Kind == words[4])
		})
		return p.Edges, len(p.Nodes) > 0 && found == (words[0] == "arrow"), true
	case "inside":
		inner, outer := p.named(words[1]), p.named(words[3])
		for id := range inner {
			if !p.liesIn(id, outer) {
				return p.Nodes, false, true
			}
		}
		return p.Nodes, len(inner) > 0, true
	case "nodes":
		most, _ := strconv.Atoi(words[2])
		return p.Nodes, len(p.Nodes) > 0 && len(p.Nodes) <= most, true
	}
	return nil, false, false
}

func (p *drawnPicture) named(part string) map[string]bool {
	ids := map[string]bool{}
	for _, n := range p.Nodes {
		names := n.Resources
		if len(names) == 0 {
			names = []string{n.Label}
		}
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(strings.ToLower(name), strings.ToLower(part)) }) {
			ids[n.ID] = true
		}
	}
	return ids
}

func (p *drawnPicture) liesIn(id string, boxes map[string]bool) bool {
	i := slices.IndexFunc(p.Nodes, func(n drawnNode) bool { return n.ID == id })
	return i >= 0 && (boxes[p.Nodes[i].Parent] || p.liesIn(p.Nodes[i].Parent, boxes))
}
