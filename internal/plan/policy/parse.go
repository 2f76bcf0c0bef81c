package policy

import (
	"slices"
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
	decoded := r.decode(r.plain(text))
	if r.partly && !decoded.IsKnown() && eval.TermOf(decoded) == nil {
		decoded = text
	}
	members := r.only(r.members(decoded), "Version", "Id", "Statement")
	d := &Document{Version: r.name(members["Version"]), ID: r.name(members["Id"])}
	statements := members["Statement"]
	r.failed = r.failed || len(members) == 0
	if statements != cty.NilVal && !isSequence(statements) && !r.partly {
		statements = cty.TupleVal([]cty.Value{statements})
	}
	for _, statement := range r.elements(statements) {
		d.Statements = append(d.Statements, r.whole(statement, func() Statement { return r.statement(statement) }))
	}
	return d
}

// hole is around the number of an unknown part, while its text is decoded.
const hole = "\uE000"

// decode gives the result the marks of the text.
func (r *reader) decode(text cty.Value) cty.Value {
	marks := cty.ValueMarks{}
	return r.decodePlain(eval.Unmark(text, marks)).WithMarks(marks)
}

func (r *reader) decodePlain(text cty.Value) cty.Value {
	operator, operands := eval.TermOf(text).Operation()
	if len(operands) == 1 && slices.Contains([]string{"jsonencode", Indented, Minified, GoogleData}, operator) {
		return operands[0]
	}
	if len(operands) == 1 && r.partly && (operator == "trimspace" || operator == "chomp") {
		return r.decode(operands[0])
	}
	var source strings.Builder
	parts := slices.Clone(eval.Parts(text))
	for i, part := range parts {
		switch {
		case !part.IsKnown() && r.partly && !endsInString(source.String()):
			parts[i] = encoded(part)
			source.WriteString(`"` + hole + strconv.Itoa(i) + hole + `"`)
		case !part.IsKnown():
			source.WriteString(hole + strconv.Itoa(i) + hole)
		case part.IsNull() || part.Type() != cty.String || strings.Contains(part.AsString(), hole):
			return cty.DynamicVal
		default:
			source.WriteString(part.AsString())
		}
	}
	mayBePolicy := strings.Contains(source.String(), `"Statement"`) || strings.Contains(source.String(), `"Version"`)
	if !mayBePolicy && !r.partly {
		return cty.DynamicVal
	}
	decoded, err := funcs.Call("jsondecode", []cty.Value{cty.StringVal(source.String())})
	if err != nil {
		return cty.DynamicVal
	}
	if text.IsKnown() {
		return decoded
	}
	return r.filled(decoded, parts)
}

// endsInString reports whether some JSON text has a string that is not closed.
func endsInString(source string) bool {
	return strings.Count(strings.NewReplacer(`\\`, "", `\"`, "").Replace(source), `"`)%2 == 1
}

// encoded returns the value that an unknown piece of JSON is the text of, or else the piece.
func encoded(piece cty.Value) cty.Value {
	if operator, operands := eval.TermOf(piece).Operation(); operator == "jsonencode" && len(operands) == 1 {
		return operands[0]
	}
	return piece
}

// filled puts the unknown parts back. One in a key cannot be, unless the key has a stand-in.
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
		if r.partly && len(pieces) == 3 && pieces[0].AsString()+pieces[2].AsString() == "" {
			return pieces[1]
		}
		return eval.Join(pieces)
	case v.Type().IsTupleType():
		elements := v.AsValueSlice()
		for i := range elements {
			elements[i] = r.filled(elements[i], parts)
		}
		return cty.TupleVal(elements)
	case v.Type().IsObjectType():
		members := map[string]cty.Value{}
		for name, member := range v.AsValueMap() {
			if strings.Contains(name, hole) {
				r.failed = true
				name = r.standIn(r.filled(cty.StringVal(name), parts))
			}
			members[name] = r.filled(member, parts)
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
	for test, variables := range r.named(members["Condition"]) {
		s.Conditions[test] = r.byName(variables)
	}
	return s
}

func (r *reader) principals(v cty.Value) map[string]Values {
	if v != cty.NilVal && textOf(r.plain(v)) == "*" {
		return map[string]Values{"*": {Items: []cty.Value{r.plain(v)}}}
	}
	return r.byName(v)
}

var anyone = cty.StringVal("*")

func (r *reader) byName(v cty.Value) map[string]Values {
	all := map[string]Values{}
	for name, member := range r.named(v) {
		all[name] = r.values(member)
	}
	return all
}
