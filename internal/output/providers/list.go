// Package providers writes whose facts each root's resources are planned with.
package providers

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/output/term"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/plan/providers/learn"
	"github.com/refgraph/refgraph/internal/text"
)

// A group is the types of one provider whose facts come from one place.
type group struct {
	providers.Basis
	types []string
}

// groupsOf puts the worst first.
func groupsOf(use providers.Use) (groups []group) {
	for _, typ := range slices.Sorted(maps.Keys(use.Types)) {
		i := slices.IndexFunc(groups, func(g group) bool { return g.Basis == use.Types[typ] })
		if i < 0 {
			i = len(groups)
			groups = append(groups, group{Basis: use.Types[typ]})
		}
		groups[i].types = append(groups[i].types, typ)
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(a.Match, b.Match) })
	return groups
}

func (g group) origin() string {
	switch {
	case g.Match == providers.NoFacts:
		return "none"
	case g.Learnt:
		return "learnt"
	}
	return "embedded"
}

func constraintsOf(use providers.Use) string {
	var each []string
	for _, c := range use.Constraints {
		each = append(each, strings.TrimSpace(c.String()))
	}
	slices.Sort(each)
	return strings.Join(slices.Compact(each), ", ")
}

func versionOf(use providers.Use) string {
	switch {
	case use.Unreadable:
		return "unreadable"
	case use.Locked != nil:
		return use.Locked.Original() + " (locked)"
	}
	return cmp.Or(constraintsOf(use), "any")
}

// maxNamed is how many types without facts a row names.
const maxNamed = 3

// Text writes a row for each provider of each root, and more where its types' facts come from several places.
func Text(w io.Writer, roots []learn.Root) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	rows, lacking := 0, false
	for _, root := range roots {
		for _, use := range root.Uses {
			for _, g := range groupsOf(use) {
				if rows++; rows == 1 {
					fmt.Fprintln(table, "ROOT\tPROVIDER\tVERSION\tFACTS\tTYPES")
				}
				facts, types := strings.TrimSpace(g.origin()+" "+g.Studied), fmt.Sprint(len(g.types))
				if g.Match == providers.OtherMajor {
					facts = "only the schema of " + g.Studied
				}
				if g.Match < providers.SameMajor {
					lacking = true
					types += ": " + text.Some(g.types, maxNamed, ", ")
				}
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", term.Safe(root.Dir), term.Safe(use.Source), term.Safe(versionOf(use)), facts, term.Safe(types))
			}
		}
	}
	if rows == 0 {
		fmt.Fprintln(table, "No resource needs a provider.")
	}
	if lacking {
		fmt.Fprintln(table, "\nA change to a type without facts is an update or a replacement, and never certain.\nAfter init, `refgraph providers learn` studies the installed providers.")
	}
	return table.Flush()
}

type (
	jsonDocument struct {
		query.Header
		Roots []jsonRoot `json:"roots"`
	}
	jsonRoot struct {
		Dir       string         `json:"dir"`
		Providers []jsonProvider `json:"providers"`
	}
	jsonProvider struct {
		Source      string      `json:"source"`
		Locked      string      `json:"locked,omitempty"`
		Constraints string      `json:"constraints,omitempty"`
		Unreadable  bool        `json:"unreadable,omitempty"`
		Facts       []jsonFacts `json:"facts"`
	}
	jsonFacts struct {
		Origin  string   `json:"origin"`
		Version string   `json:"version,omitempty"`
		Match   string   `json:"match"`
		Types   []string `json:"types"`
	}
)

var matches = map[providers.Match]string{
	providers.NoFacts: "none", providers.OtherMajor: "other-major", providers.SameMajor: "same-major", providers.Exact: "exact",
}

// JSON writes the document that docs/schema/providers.schema.json describes.
func JSON(w io.Writer, roots []learn.Root, diagnostics graph.Diagnostics) error {
	document := jsonDocument{query.NewHeader(diagnostics), []jsonRoot{}}
	for _, root := range roots {
		out := jsonRoot{root.Dir, []jsonProvider{}}
		for _, use := range root.Uses {
			p := jsonProvider{Source: use.Source, Constraints: constraintsOf(use), Unreadable: use.Unreadable}
			if use.Locked != nil {
				p.Locked = use.Locked.Original()
			}
			for _, g := range groupsOf(use) {
				p.Facts = append(p.Facts, jsonFacts{g.origin(), g.Studied, matches[g.Match], g.types})
			}
			out.Providers = append(out.Providers, p)
		}
		document.Roots = append(document.Roots, out)
	}
	return query.JSON(w, document)
}
