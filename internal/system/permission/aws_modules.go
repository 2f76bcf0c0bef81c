package permission

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/plan/policy"
	"github.com/refgraph/refgraph/internal/system"
)

// ConcernsInput reports whether an input of an unresolved module may, by its name, hold a policy to attach.
func ConcernsInput(name string) bool {
	isPolicy := strings.Contains(name, "polic") || strings.Contains(name, "permission")
	return isPolicy && !strings.Contains(name, "boundary")
}

// readModules takes an unresolved module that is given an identity's policy to
// attach it, possibly, to an identity for which the module stands.
func (a *aws) readModules() {
	for _, it := range a.system.Modules {
		unresolved := &condition{key: "attaches " + a.keyOf(it), unknowns: []system.Unknown{{
			Of: it, Unknown: unknowns.Unknown{Kind: unknowns.Module, Name: it.Addr.Unkeyed().String(), Range: it.Instance.Object.Range},
		}}}
		identity := &pattern{name: a.symbols.of(a.keyOf(it)), thing: it, shown: it.Address}
		for _, l := range it.Leaves {
			argument, _, _ := strings.Cut(l.Argument, ".")
			if !ConcernsInput(argument) {
				continue
			}
			for _, v := range possibleValues(l.Value) {
				to := member{named{identity, a.provisos(it, argument, v).and(unresolved)}, []*system.Thing{it}}
				if a.namesPolicy(it, argument, v) {
					a.attachManaged(it, argument, v, to)
					continue
				}
				statements := a.readPolicy(it, argument, policy.Read(v))
				a.addIdentityPolicy(slices.DeleteFunc(statements, func(s *statement) bool { return len(s.principals) > 0 }), to)
			}
		}
	}
}

// possibleValues returns the elements of a list, or the values of a map whose keys are not all known.
func possibleValues(v cty.Value) (values []cty.Value) {
	for _, element := range eval.Elements(v) {
		members, rest := eval.Members(element)
		for _, m := range members {
			values = append(values, m.Value)
		}
		values = append(values, rest...)
	}
	return values
}

// namesPolicy reports whether a value is the ARN of a managed policy.
func (a *aws) namesPolicy(it *system.Thing, argument string, v cty.Value) bool {
	if parsed, isARN := parseARN(a.spell(v)); isARN {
		return strings.HasPrefix(parsed.name, "iam:policy/")
	}
	return !v.IsKnown() && slices.ContainsFunc(a.byAttribute(it, argument, v, eval.Parts(v)), func(n named) bool {
		return n.below == "" && strings.HasPrefix(n.name, "iam:policy/")
	})
}
