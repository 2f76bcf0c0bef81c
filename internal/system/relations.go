package system

import (
	"slices"

	"github.com/refgraph/refgraph/internal/system/tables"
)

// A Relation is an arrow of the tables, between things.
type Relation struct {
	*tables.Arrow
	// Subject is the resource that makes it, in its nested block of that number.
	Subject      *Thing
	Block        int
	Starts, Ends []End
	Doubt        Doubt
}

// relate follows the tables' arrows from every resource.
func (s *System) relate() {
	byType := map[string][]*tables.Arrow{}
	for _, it := range s.Resources {
		arrows, seen := byType[it.TypeName]
		if table := tables.For(it.TypeName); !seen && table != nil {
			arrows = slices.DeleteFunc(slices.Clone(table.Arrows), func(a *tables.Arrow) bool { return !tables.Matches(a.On, it.TypeName) })
			byType[it.TypeName] = arrows
		}
		for _, arrow := range arrows {
			s.linkOutside(it, arrow)
			it.explain(slices.Concat(arrow.From, arrow.To))
			for _, block := range it.Blocks(arrow.Each) {
				s.addRelation(&Relation{Arrow: arrow, Subject: it, Block: block, Doubt: max(it.Existence(), Possible.onlyIf(arrow.Maybe))})
			}
		}
	}
}

// explain marks the links that the paths start with, and those of any unknown that holds them.
func (it *Thing) explain(paths []tables.Path) {
	for _, path := range paths {
		steps := path.Steps()
		for _, l := range it.Links {
			if len(steps) > 0 && steps[0].Reader == "" && (Within(l.Argument, steps[0].Argument) || Within(steps[0].Argument, l.Argument)) {
				l.Explained = true
			}
		}
	}
}

// Blocks returns the numbers of the nested blocks of a type, or AnyBlock for "".
func (it *Thing) Blocks(typ string) (blocks []int) {
	if typ == "" {
		return []int{AnyBlock}
	}
	for _, l := range it.Leaves {
		if Within(l.Argument, typ) {
			blocks = append(blocks, l.Block)
		}
	}
	return slices.Compact(blocks)
}

func (s *System) addRelation(t *Relation) {
	for wanted, conditions := range map[bool]map[string]string{true: t.When, false: t.Unless} {
		for argument, pattern := range conditions {
			if fits, certain := t.Subject.Holds(t.Block, argument, pattern); !certain {
				t.Doubt = Possible
			} else if fits != wanted {
				return
			}
		}
	}
	ends := func(paths []tables.Path) []End {
		if paths[0] == tables.Internet {
			return []End{{To: s.Internet}}
		}
		return t.Subject.FollowAll(t.Block, paths)
	}
	t.Starts, t.Ends = ends(t.From), ends(t.To)
	s.Relations = append(s.Relations, t)
}
