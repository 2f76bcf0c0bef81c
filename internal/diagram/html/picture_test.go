package html_test

import (
	"testing"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/export"
	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/diagram"
)

// flaws lists the labels that leave their boxes, the labels and boxes that
// overlap, and the links that cross a box or miss their ends.
const flaws = `() => {
	const all = s => [...document.querySelectorAll(s)], at = e => e.getBoundingClientRect();
	const name = e => e.closest(".shape").dataset.address, flaws = [];
	const holds = (r, p, by) => p.x > r.left - by && p.x < r.right + by && p.y > r.top - by && p.y < r.bottom + by;
	for (const text of all(".shape text").filter(t => t.textContent)) {
		const t = at(text), box = at(text.parentNode.querySelector("rect"));
		if (t.left < box.left || t.right > box.right || t.top < box.top || t.bottom > box.bottom) flaws.push("clipped: " + name(text));
	}
	const solids = all(".shape .body, .shape.open text").map(e => [name(e), at(e)]);
	solids.forEach(([a, p], i) => solids.slice(0, i).forEach(([b, q]) => {
		if (p.left < q.right && q.left < p.right && p.top < q.bottom && q.top < p.bottom) flaws.push("overlap: " + a + " and " + b);
	}));
	// Links end at a box's outline, and Firefox counts the stroke into its client rectangle.
	const outline = e => {
		const {x, y, width, height} = e.getBBox(), m = e.getScreenCTM();
		return new DOMRect(m.a * x + m.e, m.d * y + m.f, m.a * width, m.d * height);
	};
	const boxes = new Map(all(".shape:not(.open) .halo").map(e => [name(e), outline(e)]));
	for (const link of all("#links path")) {
		const {from, to} = link.dataset, length = link.getTotalLength(), toScreen = link.getScreenCTM();
		const point = part => link.getPointAtLength(part * length).matrixTransform(toScreen);
		if (!holds(boxes.get(to), point(0), 1) || !holds(boxes.get(from), point(1), 1)) flaws.push("detached: " + from + " -> " + to);
		const points = Array.from({length: 50}, (_, i) => point(i / 50));
		for (const [box, r] of boxes) if (points.some(p => holds(r, p, -1))) flaws.push("crosses " + box + ": " + from + " -> " + to);
	}
	return flaws;
}`

func (b tab) expectTidy() {
	b.t.Helper()
	b.expectSet("flaws in the picture", call[[]string](b, flaws), nil)
}

// expectPicture checks that the page draws what the static picture does, tidily.
func (b tab) expectPicture(g *graph.Graph, view export.View) {
	b.t.Helper()
	b.expectScene(g, view)
	b.expectTidy()
}

// expectScene checks that the page has the boxes and links of the static picture.
func (b tab) expectScene(g *graph.Graph, view export.View) {
	b.t.Helper()
	p, err := diagram.New(g, diagram.View(view))
	if err != nil {
		b.t.Fatal(err)
	}
	var nodes, marked, links []string
	for _, n := range p.Nodes {
		nodes = append(nodes, n.Address)
		if n.Marked {
			marked = append(marked, n.Address)
		}
	}
	for _, e := range p.Edges {
		links = append(links, e.Reader.Address+" -> "+e.Read.Address)
	}
	b.expectShapes(".shape:not(.open)", nodes...)
	b.expectShapes(".marked", marked...)
	b.expectLinks(".link", links...)
}

func TestPageDrawsTheView(t *testing.T) {
	g := analyse(t, "site", globalref.Options{}).Graph()
	find := func(address string) []*graph.Node { return g.Find(addrs.MustParse(address)) }
	for name, view := range map[string]export.View{
		"default":    {},
		"all":        {All: true},
		"focus":      {Focus: find("aws_security_group.web"), Depth: 1},
		"exclude":    {Exclude: find("aws_security_group.web")},
		"fold":       {Fold: []addrs.Module{{{Name: "app"}}}},
		"held open":  {Fold: []addrs.Module{{{Name: "app"}}}, Open: []addrs.Module{{{Name: "app"}}}},
		"modules":    {Level: graph.ModuleLevel},
		"attributes": {Level: graph.AttributeLevel, Focus: find("var.net.cidr"), Depth: 2},
	} {
		t.Run(name, func(t *testing.T) { open(t, g, view).expectPicture(g, view) })
	}
}

func TestCycleAndMissingModule(t *testing.T) {
	g := analyse(t, "remote", globalref.Options{}).Graph()
	b := open(t, g, export.View{})
	b.expectPicture(g, export.View{})
	b.click("#panel summary")
	b.expectMention(".diagnostic", "remote")
	b.click(link("var.name"))
	b.expectShapes(`[data-lit="direct"]`, "module.remote")
	b.expectShapes(`[data-lit="possible"]`, "aws_a.one", "aws_b.two")
	b.expectMention(".caveat", "Answers are incomplete")
}

func TestNothingToDraw(t *testing.T) {
	b := open(t, graph.New(graph.AttributeLevel, nil, nil), export.View{})
	b.expectTexts("#trouble", "There is nothing to draw.")
	b.press("g]0/a")
	b.expectTexts("#tally", "Nothing matches.")
}
