package architecture

import (
	"cmp"
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"

	"github.com/refgraph/refgraph/internal/diagram"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
)

// list fills in a node's resources.
func (b *builder) list(n *Node) {
	isOwn := map[*item]bool{}
	for _, it := range slices.Concat(n.items, n.lost) {
		isOwn[it] = !it.folded
	}
	var own, folded []Resource
	for _, it := range n.contents() {
		if !it.IsManaged() {
			continue
		}
		it.listed = true
		r := Resource{Address: b.id(it.Thing), Where: b.where(it), Change: it.change, Possible: it.isPossible, Names: b.cloudNames(it), thing: it.Thing}
		if isOwn[it] {
			own = append(own, r)
		} else {
			folded = append(folded, r)
		}
	}
	n.Resources, n.own = append(own, folded...), len(own)
}

// contents returns all the items in a node, in order. Of the base's it gives those that the head lacks.
func (n *Node) contents() []*item {
	all := slices.Concat(n.items, n.hidden, n.closed)
	for _, it := range all {
		all = append(all, it.guests...)
	}
	return distinct(append(all, n.lost...))
}

// distinct sorts items, and drops repeats and those that are not to be listed. It reuses its argument.
func distinct(items []*item) []*item {
	items = slices.DeleteFunc(items, func(it *item) bool { return it.excluded || it.inBase && it.change == Unchanged })
	slices.SortStableFunc(items, func(x, y *item) int { return cmp.Or(x.Compare(y.Thing), oneIf(x.inBase)-oneIf(y.inBase)) })
	return slices.Compact(items)
}

// cloudNames returns an item's own names and its ranges.
func (b *builder) cloudNames(it *item) (names []string) {
	if b.view.NoValues || it.Group == "" {
		return nil
	}
	for _, l := range it.Leaves {
		name, _ := system.Known(l.Value)
		_, err := netip.ParsePrefix(name)
		isRange := err == nil && it.IsBox()
		if (isRange || it.Identifies(l.Argument)) && name != "" && eval.Showable(l.Value) {
			names = append(names, diagram.Printable(name))
		}
	}
	return names
}

// where returns the file and line of a resource, from the directory that is drawn.
func (b *builder) where(it *item) string {
	declared := it.Instance.Object.Range
	file, err := filepath.Rel(it.Root.Evaluator.Root.Tree().Module.Dir, declared.Filename)
	if err != nil {
		file = declared.Filename
	} else if b.view.severalRoots {
		file = filepath.Join(it.RootName(), file)
	}
	return diagram.Printable(fmt.Sprint(filepath.ToSlash(file), ":", declared.Start.Line))
}
