package architecture

import (
	"regexp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A link runs from an argument to the item that it names.
type link struct {
	from *item
	end
	argument string
	block    int
	// explained says that the link is an arrow of the tables, or a policy's mention.
	// It then neither places nor folds, and is no "uses".
	explained bool
}

// An end is an item that links lead to.
type end struct {
	to *item
	doubt
}

// A doubt says how sure a link is.
type doubt uint8

const (
	sure      doubt = iota
	possible        // it is there or not
	ambiguous       // it is one of several, of which an unknown value picks some
)

var (
	// noLink matches the arguments that only describe, or hold a script.
	noLink = regexp.MustCompile(`(^|\.)(\w*tags?|tags_all|tag_specifications|\w*labels|annotations|description|comment|\w*user_data\w*|custom_data|metadata_startup_script)(\.|$)`)
	// policy matches those that say who may do what.
	policy = regexp.MustCompile(`^(policy|assume_role_policy|access_policies)$`)
	// freeForm matches those whose keys the user chooses, for a program to read.
	freeForm = regexp.MustCompile(`(^|\.)(environment|environment_variables?|env|app_settings|set|values)(\.|$)`)
)

// connect finds an item's links.
func (b *builder) connect(it *item) {
	if it.connected || it.Group == helpers {
		return
	}
	it.connected = true
	for _, l := range it.leaves {
		if it.ignores(l.argument) {
			continue
		}
		for _, e := range b.targets(it, l) {
			if e.to == it {
				continue
			}
			found := &link{from: it, end: e, argument: l.argument, block: l.block, explained: policy.MatchString(l.argument)}
			it.links = append(it.links, found)
			if it.addr.Kind != addrs.Data {
				e.to.readers = append(e.to.readers, found)
			}
		}
	}
}

func (it *item) ignores(argument string) bool {
	return noLink.MatchString(argument) || slices.ContainsFunc(it.Ignore, func(ignored string) bool { return within(argument, ignored) })
}

// targets returns the items that a leaf names.
func (b *builder) targets(it *item, l leaf) []end {
	role := placeRole(it, l.argument)
	ends := b.byName(it, l)
	if len(ends) > 0 && role != tables.Card {
		return ends
	}
	ends = append(ends, b.byReads(l)...)
	if role == tables.Card || slices.ContainsFunc(ends, func(e end) bool { return e.to.isBox() }) {
		return ends
	}
	if box := b.boxElsewhere(it, l, role); box != nil {
		return []end{{to: box}}
	}
	return ends
}

// byReads returns the items whose attributes are in an unknown value.
func (b *builder) byReads(l leaf) (ends []end) {
	reads, uncertain := readsOf(l.value), map[*eval.Instance]bool{}
	for _, read := range reads {
		if !read.Certain && !helperType.MatchString(read.Instance.Addr.Type) {
			uncertain[read.Instance] = true
		}
	}
	for _, read := range reads {
		level := sure
		if !read.Certain {
			level = doubt(min(len(uncertain), int(ambiguous)))
		}
		for _, e := range b.standsFor(b.itemOf(read.Instance)) {
			ends = append(ends, end{e.to, max(level, e.doubt)})
		}
	}
	return ends
}

// standsFor returns what a link to an item means. A data source may look up a
// resource of this root, or be a document that mentions several.
func (b *builder) standsFor(it *item) (ends []end) {
	if it.addr.Kind != addrs.Data {
		return []end{{to: it}}
	}
	b.connect(it)
	for _, l := range it.links {
		if strings.HasSuffix(it.typ, "_document") {
			ends = append(ends, l.end)
		} else if l.to.typ == it.typ && l.to.isManaged() {
			return []end{l.end}
		}
	}
	if it.Group == "" || it.Group == helpers || strings.HasSuffix(it.typ, "_document") {
		return ends
	}
	// Two data sources that ask the same find the same.
	if term := eval.TermOf(it.instance.Attribute("id")); term != nil {
		if b.elsewhere[term] == nil {
			b.elsewhere[term] = it
		}
		it = b.elsewhere[term]
	}
	return []end{{to: it}}
}

var instanceKey = regexp.MustCompile(`\[(?:"(?:[^"\\]|\\.)*"|\d+|\*)\]`)

func withoutKeys(address string) string { return instanceKey.ReplaceAllString(address, "") }
