package findings

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// An importID is what the source says of the id under which an instance can be imported.
type importID struct {
	// text is the id, where all of it is known and none is hidden.
	text string
	// form is the table's line.
	form    string
	pattern *regexp.Regexp // nil where nothing is known
	// isSpecific says that the pattern holds a value of this very instance, and every one that the form has.
	isSpecific bool
	isHidden   bool // some part of it may not be printed
}

var formParts = regexp.MustCompile(`\{\w+\}|\*|[^{*]+`)

func importIDOf(in *eval.Instance) importID {
	id := importID{form: tables.ImportID(in.Object.Type)}
	if id.form == "" {
		return id
	}
	var pattern, whole strings.Builder
	isWhole, isKnown := true, true
	for _, part := range formParts.FindAllString(id.form, -1) {
		v := cty.StringVal(part)
		if argument, isArgument := argumentIn(part); isArgument {
			v = nameFor(in.Arguments()[argument])
		}
		known, ok := textOf(v)
		isKnown = isKnown && ok
		if part == "*" || !ok {
			pattern.WriteString(".*")
			isWhole = false
			continue
		}
		pattern.WriteString(regexp.QuoteMeta(known))
		whole.WriteString(known)
		id.isHidden = id.isHidden || !eval.Showable(v)
	}
	if isWhole && !id.isHidden {
		id.text = whole.String()
	}
	id.isSpecific = isKnown && strings.Contains(id.form, "{")
	// Providers also take a longer spelling, with a project or an ARN before it, or a region or an owner after it.
	id.pattern = regexp.MustCompile(`^(.*[/:])?` + pattern.String() + `([@,].*)?$`)
	return id
}

// printableID returns the id of the object that leaves, or "" where either side hides it.
func (x *pairing) printableID() string {
	if x.new.id.isHidden {
		return ""
	}
	return x.old.id.text
}

// argumentIn returns the name in a form that is one argument, and nothing else.
func argumentIn(form string) (name string, ok bool) {
	name = strings.Trim(form, "{}")
	return name, form == "{"+name+"}" && !strings.Contains(name, "{")
}

// nameFor returns the name of a resource in place of its id, where they are one.
func nameFor(v cty.Value) cty.Value {
	if v == cty.NilVal {
		return v
	}
	a := eval.TermOf(v).Attribute()
	if a.Instance == nil || !slices.Equal(a.Path, addrs.Path{addrs.Name("id")}) || eval.Hidden(v) {
		return v
	}
	typ := a.Instance.Object.Type
	if name := tables.Of(typ).NamedBy[typ]; name != "" {
		return a.Instance.Attribute(name)
	}
	return v
}

func textOf(v cty.Value) (text string, ok bool) {
	if v == cty.NilVal || !v.IsKnown() || v.IsNull() || v.Type() != cty.String {
		return "", false
	}
	v, _ = v.Unmark()
	return v.AsString(), true
}

// An idVerdict says whether the id of an import names the object that another root lets go.
type idVerdict int

const (
	idUnchecked idVerdict = iota
	idFits
	idIsOther
	idIsEmpty
)

func (id importID) judge(given cty.Value) idVerdict {
	switch text, isKnown := textOf(given); {
	case !isKnown:
		return idUnchecked
	case text == "":
		return idIsEmpty
	case id.pattern != nil && !id.pattern.MatchString(text):
		return idIsOther
	case id.isSpecific:
		return idFits
	}
	return idUnchecked
}
