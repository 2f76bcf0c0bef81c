package architecture

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// follow returns where a path leads from an item. The first step keeps to one nested block.
func follow(it *item, block int, path tables.Path) []end {
	ends := []end{{to: it}}
	for _, step := range path.Steps() {
		var next []end
		for _, at := range ends {
			for _, l := range at.to.stepLinks(step, block) {
				if step.Reader == "" {
					next = merge(next, end{l.to, max(at.doubt, l.doubt)})
				} else {
					next = merge(next, end{l.from, max(at.doubt, l.doubt, l.from.existence())})
				}
			}
		}
		ends, block = next, anyBlock
	}
	return ends
}

func followAll(it *item, block int, paths []tables.Path) (ends []end) {
	for _, path := range paths {
		ends = merge(ends, follow(it, block, path)...)
	}
	return ends
}

func (it *item) stepLinks(step tables.Step, block int) (links []*link) {
	if step.Reader != "" {
		for _, l := range it.readers {
			if within(l.argument, step.Argument) && tables.Matches(step.Reader, l.from.typ) {
				links = append(links, l)
			}
		}
		return links
	}
	for _, l := range it.links {
		if within(l.argument, step.Argument) && (block == anyBlock || l.block == block) {
			links = append(links, l)
		}
	}
	return links
}

func (it *item) existence() doubt { return doubt(count(!it.certain)) }

// merge adds ends to a list that has each item once, by its surest route.
func merge(ends []end, more ...end) []end {
	for _, e := range more {
		if i := slices.IndexFunc(ends, func(other end) bool { return other.to == e.to }); i >= 0 {
			ends[i].doubt = min(ends[i].doubt, e.doubt)
		} else {
			ends = append(ends, e)
		}
	}
	return ends
}

// lookUp returns the values of an argument, which may come after a path.
func (b *builder) lookUp(it *item, block int, reference string) (values []cty.Value) {
	cut := strings.LastIndex(reference, " ")
	if cut < 0 {
		values = it.values(reference, block)
		if values == nil && reference == "region" {
			return b.providerRegion(it)
		}
		return values
	}
	for _, e := range follow(it, block, tables.Path(reference[:cut])) {
		if e.doubt != ambiguous {
			values = append(values, e.to.values(reference[cut+1:], anyBlock)...)
		}
	}
	return values
}

func (b *builder) providerRegion(it *item) []cty.Value {
	if it.instance == nil {
		return nil
	}
	tree, provider := it.instance.Tree.ResolveProvider(it.instance.Object.Provider)
	if provider == nil || provider.Args.Expr("region") == nil {
		return nil
	}
	return []cty.Value{b.ev.Evaluate(tree, provider.Args.Expr("region"))}
}

var placeholder = regexp.MustCompile(`\{[^}]*\}`)

// fill returns a template of the tables with its arguments' values, or "" where
// one is unknown or may not be printed. A range of one value is that value.
func (b *builder) fill(it *item, block int, template string) string {
	whole, previous := true, ""
	filled := placeholder.ReplaceAllStringFunc(template, func(reference string) string {
		var texts []string
		for _, v := range b.lookUp(it, block, strings.Trim(reference, "{}")) {
			if s, _ := known(v); !eval.Showable(v) || b.view.NoValues {
				whole = false
			} else if s != "" && !slices.Contains(texts, s) {
				texts = append(texts, s)
			}
		}
		s := strings.Join(texts, ", ")
		whole = whole && s != ""
		if s == previous && strings.Contains(template, "–"+reference) {
			return "\x00"
		}
		previous = s
		return s
	})
	if !whole {
		return ""
	}
	return strings.ReplaceAll(filled, "–\x00", "")
}

// holds reports whether some value of an argument fits a pattern, and whether that is known.
func (b *builder) holds(it *item, block int, argument, pattern string) (fits, certain bool) {
	certain = true
	for _, v := range b.lookUp(it, block, argument) {
		s, ok := known(v)
		if ok && tables.Matches(pattern, s) {
			return true, true
		}
		// An attribute of a resource is there, whatever it is.
		if !ok && pattern == "*" && slices.ContainsFunc(readsOf(v), func(r eval.Read) bool { return r.Certain }) {
			return true, true
		}
		certain = certain && ok
	}
	return false, certain
}
