package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
)

// OfDataSource returns the policy that an aws_iam_policy_document makes of its
// arguments. It returns nil where an unknown decides the structure, and where the provider refuses them.
func OfDataSource(arguments map[string]cty.Value) *Document {
	r := newReader()
	d := r.dataSource(arguments)
	if r.failed {
		return nil
	}
	d.Marks = r.marks
	return d
}

func (r *reader) dataSource(arguments map[string]cty.Value) *Document {
	r.only(arguments, "version", "policy_id", "statement", "source_policy_documents", "override_policy_documents")
	d := &Document{}
	for _, source := range r.documents(arguments["source_policy_documents"]) {
		r.merge(d, source, false)
	}
	own := &Document{Version: r.name(arguments["version"]), ID: r.name(arguments["policy_id"])}
	if own.Version == cty.NilVal {
		own.Version = cty.StringVal("2012-10-17")
	}
	for _, block := range r.elements(arguments["statement"]) {
		own.Statements = append(own.Statements, r.whole(block, func() Statement { return r.block(block, d) }))
	}
	r.merge(&Document{}, own, false)
	r.merge(d, own, true)
	for _, override := range r.documents(arguments["override_policy_documents"]) {
		r.merge(d, override, true)
	}
	return d
}

// documents reads policies as the provider does, which sorts principals and unwraps the lone value of a condition.
func (r *reader) documents(texts cty.Value) (documents []*Document) {
	for _, text := range r.elements(texts) {
		if r.partly {
			documents = append(documents, r.readAll(text))
			continue
		}
		if text = r.plain(text); text.IsNull() || text.RawEquals(cty.StringVal("")) {
			continue
		}
		d := r.parse(text)
		for _, s := range d.Statements {
			for _, principals := range []map[string]Values{s.Principals, s.NotPrincipals} {
				for _, identifiers := range principals {
					slices.SortFunc(identifiers.Items, descending)
				}
			}
			for _, variables := range s.Conditions {
				for name, values := range variables {
					variables[name] = Values{Items: values.Items, IsList: len(values.Items) != 1}
				}
			}
		}
		documents = append(documents, d)
	}
	return documents
}

// merge adds a policy to d. With overrides, a statement takes the place of one with its Sid.
func (r *reader) merge(d, more *Document, overrides bool) {
	if more.ID != cty.NilVal {
		d.ID = more.ID
	}
	if more.Version != cty.NilVal && (d.Version == cty.NilVal || r.known(more.Version) > r.known(d.Version)) {
		d.Version = more.Version
	}
	for _, s := range more.Statements {
		i := slices.IndexFunc(d.Statements, func(other Statement) bool {
			return s.Sid != cty.NilVal && other.Sid != cty.NilVal && r.known(s.Sid) == r.known(other.Sid)
		})
		if i < 0 || r.partly && !overrides {
			d.Statements = append(d.Statements, s)
			continue
		}
		d.Statements[i] = s
		r.failed = r.failed || !overrides
	}
}

func (r *reader) block(block cty.Value, d *Document) Statement {
	arguments := r.only(r.members(block), "sid", "effect", "actions", "not_actions", "resources", "not_resources", "principals", "not_principals", "condition")
	s := Statement{Sid: r.name(arguments["sid"]), Effect: r.name(arguments["effect"]), Conditions: map[string]map[string]Values{}}
	if s.Effect == cty.NilVal {
		s.Effect = cty.StringVal("Allow")
	}
	s.Actions = r.set(arguments["actions"])
	s.NotActions = r.set(arguments["not_actions"])
	s.Resources = withVariables(r.set(arguments["resources"]))
	s.NotResources = withVariables(r.set(arguments["not_resources"]))
	s.Principals = r.principalBlocks(arguments["principals"], d)
	s.NotPrincipals = r.principalBlocks(arguments["not_principals"], d)
	for _, condition := range r.distinct(arguments["condition"]) {
		members := r.members(condition)
		test := r.known(members["test"])
		if s.Conditions[test] == nil {
			s.Conditions[test] = map[string]Values{}
		}
		values := withVariables(r.values(members["values"]))
		values.IsList = len(values.Items) != 1
		d.add(s.Conditions[test], r.known(members["variable"]), values)
	}
	return s
}

func (r *reader) principalBlocks(blocks cty.Value, d *Document) map[string]Values {
	principals := map[string]Values{}
	for _, block := range r.distinct(blocks) {
		members := r.members(block)
		identifiers := withVariables(r.set(members["identifiers"]))
		identifiers.IsList = len(identifiers.Items) != 1
		d.add(principals, r.known(members["type"]), identifiers)
	}
	return principals
}

// add joins the values of blocks that share a name, which the provider takes in the order of their hashes.
func (d *Document) add(all map[string]Values, name string, values Values) {
	if earlier, repeats := all[name]; repeats {
		values = Values{Items: slices.Concat(earlier.Items, values.Items), IsList: true}
		slices.SortFunc(values.Items, descending)
		d.Unordered = true
	}
	all[name] = values
}

// distinct returns the blocks of a set.
func (r *reader) distinct(blocks cty.Value) []cty.Value {
	all := r.elements(blocks)
	if len(all) < 2 || r.partly {
		return all
	}
	seen := map[string]bool{}
	var distinct []cty.Value
	for _, block := range all {
		if id := eval.Identity(block); !seen[id] {
			seen[id] = true
			distinct = append(distinct, block)
		}
	}
	return distinct
}

// set returns the strings of a set as the provider writes them: in descending order, and one alone with no list.
func (r *reader) set(v cty.Value) Values {
	if r.partly {
		return r.values(v)
	}
	items := r.values(v).Items
	slices.SortFunc(items, descending)
	items = slices.CompactFunc(items, eval.Same)
	return Values{Items: items, IsList: len(items) > 1}
}

// descending puts the unknown strings last, in an order that is the same in every revision.
func descending(a, b cty.Value) int { return cmp.Compare(sortKey(b), sortKey(a)) }

func sortKey(v cty.Value) string {
	if v.IsKnown() {
		return "k" + textOf(v)
	}
	return "?" + eval.Identity(v)
}

// withVariables turns the provider's &{name} into IAM's ${name}.
func withVariables(values Values) Values {
	for i, item := range values.Items {
		parts := slices.Clone(eval.Parts(item))
		for j, part := range parts {
			if strings.Contains(textOf(part), "&{") {
				parts[j] = cty.StringVal(strings.ReplaceAll(textOf(part), "&{", "${"))
				values.Items[i] = eval.Join(parts).WithMarks(ownMarks(item))
			}
		}
	}
	return values
}
