package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// Read returns as much of a policy as can be told from its text, which may be an
// attribute of an aws_iam_policy_document. The rest is in the Unread of the
// document or of a statement. Each string keeps its own marks, among them the
// provisos of [eval.Alternatives]; those of a statement are on its Effect.
func Read(text cty.Value) *Document {
	r := newReader()
	r.partly = true
	d := r.readAll(text)
	d.Unread = r.unread
	d.names = r.names
	return d
}

// Decode returns the value that some JSON text encodes, with any unknowns inside its strings, or else an unknown.
func Decode(text cty.Value) cty.Value {
	r := newReader()
	r.partly = true
	if v := r.decode(text); v.IsKnown() || eval.TermOf(v) != nil {
		return v
	}
	return cty.DynamicVal
}

// Name returns what a key in the maps of a statement from [Read] stands for, which may be unknown or marked.
func (d *Document) Name(key string) cty.Value {
	if v, isStandIn := d.names[key]; isStandIn {
		return v
	}
	return cty.StringVal(key)
}

// maxDepth is how many documents may be sources of each other, which they could be in a circle.
const maxDepth = 16

// readAll returns the statements of every policy that a text may be.
func (r *reader) readAll(texts cty.Value) *Document {
	d := &Document{}
	r.depth++
	defer func() { r.depth-- }()
	for _, text := range eval.Alternatives(texts) {
		documents := documentsIn(text)
		if len(documents) > 1 {
			text = text.Mark(&eval.Proviso{On: text})
		}
		switch content := strings.TrimSpace(textOf(text)); {
		case len(documents) > 0 && r.depth < maxDepth:
			for _, in := range documents {
				arguments := map[string]cty.Value{}
				for name, v := range in.Arguments() {
					arguments[name] = v.WithMarks(ownMarks(text))
				}
				d.Statements = append(d.Statements, r.dataSource(arguments).Statements...)
			}
		case text.IsKnown() && (content == "" || content == "{}"):
		default:
			d.Statements = append(d.Statements, r.parse(text).Statements...)
		}
	}
	return d
}

// documentsIn returns the data sources of which a text is the one, or one that an unknown key picks.
func documentsIn(text cty.Value) (documents []*eval.Instance) {
	reads, isPick := eval.Picks(text)
	for _, read := range reads {
		isPick = isPick && read.Instance.Addr.Kind == addrs.Data && read.Instance.Addr.Type == "aws_iam_policy_document"
		documents = append(documents, read.Instance)
	}
	if !isPick {
		return nil
	}
	return documents
}

// standIn returns the key under which a name is kept that is more than plain text.
func (r *reader) standIn(name cty.Value) string {
	if earlier, isStandIn := r.names[textOf(name)]; isStandIn {
		name = earlier.WithMarks(ownMarks(name))
	}
	if eval.Showable(name) && textOf(name) != "" {
		return name.AsString()
	}
	key := fmt.Sprintf("%s%x", hole, eval.Identity(name))
	var provisos []string
	for _, p := range eval.Provisos(name) {
		provisos = append(provisos, fmt.Sprintf("%x %t", eval.Identity(p.On), p.Otherwise))
	}
	slices.Sort(provisos)
	key += fmt.Sprint(provisos, eval.Hidden(name))
	r.names[key] = r.text(name)
	return key
}

// possibleMembers is members for [Read]. Where the user chooses the keys, they may be stand-ins.
func (r *reader) possibleMembers(v cty.Value, isFree bool) map[string]cty.Value {
	all := map[string]cty.Value{}
	members, rest := eval.Members(v)
	r.unread = append(r.unread, rest...)
	for _, m := range members {
		key := textOf(m.Key)
		if isFree {
			key = r.standIn(m.Key)
		}
		if _, repeats := all[key]; repeats || key == "" {
			r.unread = append(r.unread, v)
		} else if !m.Value.IsNull() {
			all[key] = m.Value
		}
	}
	return all
}

// whole reads one statement, and gives it what could not be read in it and the marks of its source.
func (r *reader) whole(source cty.Value, read func() Statement) Statement {
	before := len(r.unread)
	s := read()
	if r.partly {
		s.Unread = slices.Clone(r.unread[before:])
		r.unread = r.unread[:before]
		if s.Effect == cty.NilVal {
			s.Effect = cty.StringVal("")
		}
		s.Effect = s.Effect.WithMarks(ownMarks(source))
	}
	return s
}

// ownMarks returns the outermost marks of v, all but its term.
func ownMarks(v cty.Value) cty.ValueMarks {
	marks := cty.ValueMarks{}
	eval.Unmark(v, marks)
	return marks
}

// textOf returns a known string whatever its marks, and else "".
func textOf(v cty.Value) string {
	if v, _ = v.Unmark(); v == cty.NilVal || !v.IsKnown() || v.IsNull() || v.Type() != cty.String {
		return ""
	}
	return v.AsString()
}
