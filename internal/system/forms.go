package system

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A form is one way to write a thing out, from [tables.Table.Written].
type form struct {
	typ, start string
	*regexp.Regexp
}

var formPart = regexp.MustCompile(`\{\w+\}|\*|[^{*]+`)

var formsOf = memo.Func(func(table *tables.Table) (forms []form) {
	for _, typ := range slices.Sorted(maps.Keys(table.Written)) {
		for _, written := range table.Written[typ] {
			expression := formPart.ReplaceAllStringFunc(written, func(part string) string {
				switch {
				case part == "*":
					return `[^:/]*`
				case part == "{id}":
					return `[0-9a-f]+`
				case part[0] == '{':
					return `(?P<` + strings.Trim(part, "{}") + `>[^:/]*)`
				}
				return regexp.QuoteMeta(part)
			})
			forms = append(forms, form{typ, formPart.FindString(written), regexp.MustCompile(`^(` + expression + `)(?:$|[:/])`)})
		}
	}
	return forms
})

// A mention is a value that has one of the forms.
type mention struct {
	form
	groups []string
}

func mentionIn(reader *Thing, v cty.Value) (m mention, ok bool) {
	table := tables.For(reader.TypeName)
	if table == nil {
		return m, false
	}
	written := spelling(v)
	for _, f := range formsOf(table) {
		if !strings.HasPrefix(written, f.start) {
			continue
		}
		if groups := f.FindStringSubmatch(written); groups != nil {
			return mention{f, groups}, true
		}
	}
	return m, false
}

// name returns the name in a mention, or else the whole id.
func (m mention) name() string {
	return m.groups[max(1, m.SubexpIndex("name"))]
}

// fit is 1 for a thing of the mention's type, unless it is known to lie in another region, account or project.
func (m mention) fit(it *Thing) int {
	for i, argument := range m.SubexpNames() {
		if argument == "" || argument == "name" || !isPlain(m.groups[i]) {
			continue
		}
		values := it.Setting(argument)
		mayBeEqual := func(v cty.Value) bool { return !v.IsKnown() || spelling(v) == m.groups[i] }
		if len(values) > 0 && !slices.ContainsFunc(values, mayBeEqual) {
			return 0
		}
	}
	return oneIf(it.TypeName == m.typ)
}

// isPlain reports whether a part of a spelling is known text, and no pattern.
func isPlain(part string) bool { return part != "" && !strings.ContainsAny(part, "*?"+unknownMark) }
