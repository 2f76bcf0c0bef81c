package policy

import (
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// Parse reads a policy's JSON text: a known one, a template with unknowns inside its
// strings, or what jsonencode or a policy document makes of a known structure. It
// returns nil for anything else.
func Parse(text cty.Value) *Document {
	r := newReader()
	d := r.parse(text)
	if r.failed {
		return nil
	}
	d.Marks = r.marks
	return d
}

func (r *reader) parse(text cty.Value) *Document {
	members := r.only(r.members(r.decode(r.plain(text))), "Version", "Id", "Statement")
	d := &Document{Version: r.name(members["Version"]), ID: r.name(members["Id"])}
	statements := members["Statement"]
	r.failed = r.failed || len(members) == 0
	if statements != cty.NilVal && !isSequence(statements) {
		statements = cty.TupleVal([]cty.Value{statements})
	}
	for _, statement := range r.elements(statements) {
		d.Statements = append(d.Statements, r.statement(statement))
	}
	return d
}

// hole is around the number of an unknown part, while its text is decoded.
const hole = "\uE000"

func (r *reader) decode(text cty.Value) cty.Value {
	operator, operands := eval.TermOf(text).Operation()
	if len(operands) == 1 && (operator == "jsonencode" || operator == Indented || operator == Minified) {
		return operands[0]
	}
	var source strings.Builder
	parts := eval.Parts(text)
	for i, part := range parts {
		switch {
		case !part.IsKnown():
			source.WriteString(hole + strconv.Itoa(i) + hole)
		case part.IsNull() || part.Type() != cty.String || strings.Contains(part.AsString(), hole):
			return cty.DynamicVal
		default:
			source.WriteString(part.AsString())
		}
	}
	if !strings.Contains(source.String(), `"Statement"`) && !strings.Contains(source.String(), `"Version"`) {
		return cty.DynamicVal
	}
	decoded, err := funcs.Call("jsondecode", []cty.Value{cty.StringVal(source.String())})
	if err != nil || text.IsKnown() {
		return decoded
	}
	return r.filled(decoded, parts)
}

// filled puts the unknown parts back. One in a key cannot be.
func (r *reader) filled(v cty.Value, parts []cty.Value) cty.Value {
	switch {
	case v.IsNull():
	case v.Type() == cty.String:
		var pieces []cty.Value
		for i, piece := range strings.Split(v.AsString(), hole) {
			if n, err := strconv.Atoi(piece); i%2 == 1 && err == nil && n >= 0 && n < len(parts) {
				pieces = append(pieces, parts[n])
			} else {
				pieces = append(pieces, cty.StringVal(piece))
			}
		}
		return eval.Join(pieces)
	case v.Type().IsTupleType():
		elements := v.AsValueSlice()
		for i := range elements {
			elements[i] = r.filled(elements[i], parts)
		}
		return cty.TupleVal(elements)
	case v.Type().IsObjectType():
		members := v.AsValueMap()
		for name := range members {
			r.failed = r.failed || strings.Contains(name, hole)
			members[name] = r.filled(members[name], parts)
		}
		return cty.ObjectVal(members)
	}
	return v
}

func (r *reader) statement(v cty.Value) Statement {
	members := r.only(r.members(v), append(listNames[:], "Sid", "Effect", "Principal", "NotPrincipal", "Condition")...)
	s := Statement{Sid: r.name(members["Sid"]), Effect: r.name(members["Effect"]), Conditions: map[string]map[string]Values{}}
	for i, values := range s.lists() {
		*values = r.values(members[listNames[i]])
	}
	s.Principals = r.principals(members["Principal"])
	s.NotPrincipals = r.principals(members["NotPrincipal"])
	for test, variables := range r.members(members["Condition"]) {
		s.Conditions[test] = r.byName(variables)
	}
	return s
}

func (r *reader) principals(v cty.Value) map[string]Values {
	if v != cty.NilVal && r.plain(v).RawEquals(anyone) {
		return map[string]Values{"*": {Items: []cty.Value{anyone}}}
	}
	return r.byName(v)
}

var anyone = cty.StringVal("*")

func (r *reader) byName(v cty.Value) map[string]Values {
	all := map[string]Values{}
	for name, member := range r.members(v) {
		all[name] = r.values(member)
	}
	return all
}
