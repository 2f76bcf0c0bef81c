package policy

import (
	"encoding/json"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/inside"
)

// The forms of a policy's text, which name its term where that is not known.
const (
	Indented = "policy"
	Minified = "minified policy"
	// GoogleData is the policy_data of a google_iam_policy.
	GoogleData = "policy data"
)

// Text returns the policy in one of the forms, exactly as the provider writes it, or else a term.
func (d *Document) Text(form string) cty.Value {
	if whole := d.Value(); d.Unordered || !inside.IsWhollyKnown(whole) {
		return eval.BlockedText(form, whole).WithMarks(d.Marks)
	}
	written := writtenDocument{Version: writtenText(d.Version), ID: writtenText(d.ID)}
	for _, s := range d.Statements {
		written.Statement = append(written.Statement, s.written())
	}
	data, _ := json.Marshal(written) // it holds only strings
	if form == Indented {
		data, _ = json.MarshalIndent(written, "", "  ")
	}
	return cty.StringVal(string(data)).WithMarks(d.Marks)
}

type writtenDocument struct {
	Version   string             `json:",omitempty"`
	ID        string             `json:"Id,omitempty"`
	Statement []writtenStatement `json:",omitempty"`
}

type writtenStatement struct {
	Sid          string         `json:",omitempty"`
	Effect       string         `json:",omitempty"`
	Action       any            `json:",omitempty"`
	NotAction    any            `json:",omitempty"`
	Resource     any            `json:",omitempty"`
	NotResource  any            `json:",omitempty"`
	Principal    any            `json:",omitempty"`
	NotPrincipal any            `json:",omitempty"`
	Condition    map[string]any `json:",omitempty"`
}

func (s Statement) written() writtenStatement {
	conditions := map[string]any{}
	for test, variables := range s.Conditions {
		conditions[test] = writtenByName(variables)
	}
	return writtenStatement{
		writtenText(s.Sid), writtenText(s.Effect),
		s.Actions.written(), s.NotActions.written(), s.Resources.written(), s.NotResources.written(),
		writtenPrincipals(s.Principals), writtenPrincipals(s.NotPrincipals), conditions,
	}
}

func writtenText(v cty.Value) string {
	if v == cty.NilVal {
		return ""
	}
	return v.AsString()
}

func (v Values) written() any {
	switch {
	case v.IsAbsent():
		return nil
	case !v.IsList:
		return v.Items[0].AsString()
	}
	texts := []string{}
	for _, item := range v.Items {
		texts = append(texts, item.AsString())
	}
	return texts
}

func writtenByName(all map[string]Values) map[string]any {
	members := map[string]any{}
	for name, values := range all {
		members[name] = values.written()
	}
	return members
}

func writtenPrincipals(all map[string]Values) any {
	switch items := all["*"].Items; {
	case len(all) == 0:
		return nil
	case len(all) == 1 && len(items) == 1 && items[0].RawEquals(anyone):
		return "*"
	}
	return writtenByName(all)
}
