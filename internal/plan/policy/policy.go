// Package policy reads AWS IAM policies, from their text or from the arguments of an
// aws_iam_policy_document, and compares them by meaning.
//
// Any string in a policy may be an unknown with its term. The parts of a
// [Document] have no other marks, unless it is from [Read]: those of the whole are in Document.Marks.
package policy

import "github.com/zclconf/go-cty/cty"

// A Document is a policy. A string that it lacks is cty.NilVal.
type Document struct {
	Version, ID cty.Value
	Statements  []Statement
	// Marks holds those of any part, such as that it is sensitive.
	Marks cty.ValueMarks
	// Unordered says that the order in which the provider writes some list is not known.
	Unordered bool
	// Unread holds the documents and statements that [Read] could not take apart.
	Unread []cty.Value

	names map[string]cty.Value // see Name
}

// A Statement allows or denies something.
type Statement struct {
	Sid, Effect             cty.Value
	Actions, NotActions     Values
	Resources, NotResources Values
	// Principals and NotPrincipals hold identifiers by their type, such as "AWS". A bare "*" has the type "*".
	Principals, NotPrincipals map[string]Values
	// Conditions holds values by test, such as "StringLike", and then by variable.
	Conditions map[string]map[string]Values
	// Unread holds the parts that [Read] could not take apart.
	Unread []cty.Value
}

// Values are the strings of one member. The zero Values is a member that is absent.
type Values struct {
	// Items holds strings, known or not. An unknown of another type may stand for a list of them.
	Items []cty.Value
	// IsList says that they are written as a list, though there may be only one.
	IsList bool
}

// The members of a statement, in the order in which the provider writes them.
var listNames = [...]string{"Action", "NotAction", "Resource", "NotResource"}

func (s *Statement) lists() [4]*Values {
	return [...]*Values{&s.Actions, &s.NotActions, &s.Resources, &s.NotResources}
}

// IsAbsent reports whether the statement lacks the member.
func (v Values) IsAbsent() bool { return len(v.Items) == 0 && !v.IsList }

// Value returns the policy as jsonencode would take it, without its marks.
func (d *Document) Value() cty.Value { return d.value(Values.value) }

func (v Values) value() cty.Value {
	if len(v.Items) == 1 && !v.IsList {
		return v.Items[0]
	}
	return cty.TupleVal(v.Items)
}

// value writes each member's strings with form.
func (d *Document) value(form func(Values) cty.Value) cty.Value {
	var statements []cty.Value
	for _, s := range d.Statements {
		statements = append(statements, s.value(form))
	}
	return objectOf(map[string]cty.Value{"Version": d.Version, "Id": d.ID, "Statement": cty.TupleVal(statements)})
}

func (s Statement) value(form func(Values) cty.Value) cty.Value {
	byName := func(all map[string]Values) cty.Value {
		if len(all) == 0 {
			return cty.NilVal
		}
		members := map[string]cty.Value{}
		for name, values := range all {
			members[name] = form(values)
		}
		return cty.ObjectVal(members)
	}
	members := map[string]cty.Value{"Sid": s.Sid, "Effect": s.Effect, "Principal": byName(s.Principals), "NotPrincipal": byName(s.NotPrincipals)}
	for i, values := range s.lists() {
		if !values.IsAbsent() {
			members[listNames[i]] = form(*values)
		}
	}
	if len(s.Conditions) > 0 {
		tests := map[string]cty.Value{}
		for test, variables := range s.Conditions {
			tests[test] = byName(variables)
		}
		members["Condition"] = objectOf(tests)
	}
	return objectOf(members)
}

func objectOf(members map[string]cty.Value) cty.Value {
	for name, v := range members {
		if v == cty.NilVal {
			delete(members, name)
		}
	}
	return cty.ObjectVal(members)
}
