package diagram

import (
	"slices"
	"strconv"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/text"
)

// nouns says what is counted at each level.
var nouns = map[graph.Level]string{
	graph.AttributeLevel: "path", graph.ObjectLevel: "object", graph.ResourceLevel: "resource", graph.ModuleLevel: "module",
}

// summarise counts what the scene holds, folded or not.
func (s *scene) summarise() string {
	if s.summary != "" {
		return s.summary
	}
	if s.view.Level != graph.ResourceLevel {
		return text.Count(len(s.items), nouns[s.view.Level])
	}
	var instances, unknown, unresolved int
	blocks := map[string]bool{}
	for _, it := range s.items {
		switch o := it.object; {
		case o.Opaque && o.Addr.Kind == addrs.ModuleCall:
			unresolved++
		case o.Addr.Kind != addrs.Resource:
		case o.Instances == graph.Unknown:
			blocks[o.Addr.Unkeyed().String()], unknown = true, unknown+1
		default:
			blocks[o.Addr.Unkeyed().String()], instances = true, instances+o.Instances
		}
	}
	summary := text.Count(len(blocks), "resource")
	switch {
	case unknown > 0:
		summary += ", of which " + strconv.Itoa(unknown) + " may exist"
	case instances != len(blocks):
		summary += ", " + text.Count(instances, "instance")
	}
	if unresolved > 0 {
		summary += "; " + text.Count(unresolved, "module") + " not installed"
	}
	return summary
}

func familiesOf(nodes []*Node, palette Palette) []Family {
	families := slices.Clone(palette.families)
	if len(families) > 0 && slices.ContainsFunc(nodes, func(n *Node) bool { return n.Family == other }) {
		families = append(families, other)
	}
	return families
}

// keyOf explains the marks that the nodes use.
func keyOf(nodes []*Node, palette Palette) string {
	var sentences []string
	explain := func(sentence string, uses func(*Node) bool) {
		if slices.ContainsFunc(nodes, uses) {
			sentences = append(sentences, sentence)
		}
	}
	explain("×N counts instances.", func(n *Node) bool { return !n.MayExist && strings.Contains(n.Heading+n.Name, " ×") })
	explain("×? and a dashed border: may exist.", func(n *Node) bool { return n.MayExist })
	explain("A thick border marks the start.", func(n *Node) bool { return n.Marked })
	if palette.Prefix != "" {
		sentences = append(sentences, "Types omit "+Shorten(palette.Prefix)+".")
	}
	return strings.Join(sentences, " ")
}

// omissions is what arranging a scene left out.
type omissions struct {
	implied, trimmed int
	folded           []addrs.Module
	strict           bool
}

// footer says what is not shown, and how to see it.
func (s *scene) footer(o omissions) []string {
	notes, noun := slices.Clone(s.notes), nouns[s.view.Level]
	note := func(start, end string, parts ...string) {
		parts = slices.DeleteFunc(parts, func(part string) bool { return strings.HasPrefix(part, "0 ") })
		if len(parts) > 0 {
			notes = append(notes, start+strings.Join(parts, ", ")+end)
		}
	}
	note("Hidden: ", ". Show them with --all.",
		text.Count(s.hidden[disabled], "disabled "+noun), text.Count(s.hidden[dataSource], "data source"), text.Count(o.implied, "implied edge"))
	note("Left out: ", ".",
		text.Count(s.hidden[unfocused], noun)+" outside the focus", text.Count(s.hidden[excluded], noun)+" excluded",
		text.Count(s.hidden[inRoot], "resource")+" of the root module")
	note("Left out to fit: ", ". Narrow the picture with --focus.", text.Count(o.trimmed, "node"))
	if len(o.folded) > 0 {
		how := "--open"
		if o.strict {
			how = "--focus"
		}
		notes = append(notes, "Folded: "+text.Count(len(o.folded), "module")+". Look inside one with "+how+" "+Shorten(o.folded[0].String())+".")
	}
	if !s.complete {
		notes = append(notes, "Incomplete: some modules or files could not be read.")
	}
	return notes
}
