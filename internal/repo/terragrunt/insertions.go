package terragrunt

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// A place is an object of a generated file, or one of its arguments.
type place struct {
	object *config.Object
	path   addrs.Path
	at     hcl.Range
}

// traceInsertions makes what a generated file declares read the expressions
// that its text is made from. Text has no structure, so the lines decide.
func (d *declarer) traceInsertions(m *config.Module, p parsedFile) {
	if len(p.insertions) == 0 {
		return
	}
	places := placesIn(m, p.Body)
	for _, in := range p.insertions {
		// One within a line belongs to what was opened last before it.
		first := slices.IndexFunc(places, func(p place) bool { return p.at.Start.Byte > in.first })
		if first < 0 {
			first = len(places)
		}
		read := config.Body{Attrs: []*config.Attr{{Expr: d.respell(p.in, in.expr), Range: in.expr.Range()}}}
		for _, place := range places[max(first-1, 0):] {
			if place.at.Start.Byte <= in.last {
				place.object.Inserted = append(place.object.Inserted, config.Meta{Role: config.Unchecked, Path: place.path, Body: read, Range: place.at})
			}
		}
	}
}

// placesIn returns the places that a file's body declares, in its order.
func placesIn(m *config.Module, body config.Body) (places []place) {
	written := map[hcl.Range]bool{}
	for _, b := range body.Blocks {
		written[b.Range] = true
		for _, a := range b.Body.Attrs {
			written[a.Range] = true
		}
	}
	for _, o := range m.Objects {
		if !written[o.Range] {
			continue
		}
		if o.Value != nil || o.Variable != nil {
			places = append(places, place{o, nil, o.Range})
			continue
		}
		places = append(places, place{o, addrs.Path{addrs.Shape{}}, o.Range})
		for _, a := range o.Args.Attrs {
			places = append(places, place{o, addrs.Path{addrs.Name(a.Name)}, a.Range})
		}
		for _, b := range o.Args.Blocks {
			places = append(places, place{o, addrs.Path{addrs.Name(b.Type)}, b.Range})
		}
		if e := o.Expansion(); e != nil {
			places = append(places, place{o, addrs.Path{addrs.Shape{}}, e.Range()})
		}
	}
	for _, b := range body.BlocksOf("terraform") {
		places = append(places, place{&config.Object{}, nil, b.Range}) // which no value reads
	}
	slices.SortStableFunc(places, func(a, b place) int { return a.at.Start.Byte - b.at.Start.Byte })
	return places
}
