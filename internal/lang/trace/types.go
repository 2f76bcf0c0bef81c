package trace

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// fit returns what reading a path of a value of that type comes to. A set cuts
// it, as its elements are its keys, and a primitive's shape is its value. It
// reports false where the type rules the path out.
func fit(ty cty.Type, path addrs.Path) (addrs.Path, bool) {
	n := fittingSteps(ty, path)
	return path[:max(n, 0)], n >= 0
}

// converted returns what reading a path of a value comes to, once that is
// converted to a type. It reports false where nothing can bear on it.
func converted(ty cty.Type, path addrs.Path) (addrs.Path, bool) {
	if fitted, ok := fit(ty, path); ok {
		return withSiblings(ty, fitted, false), true
	}
	// A member that the type lacks is missing from a value, and not from null:
	// further on, an optional attribute or a default may fill in one and not the other.
	for n := len(path) - 1; n >= 0; n-- {
		if kinds := KindsOfType(ty, path[:n]); kinds != 0 {
			return withSiblings(ty, path[:n].Join(shape...), false), !kinds.Only(primitive)
		}
	}
	return nil, false
}

// DefaultMayDiffer reports whether a path of a variable depends on its argument
// being null even where that is a primitive, below which no path leads.
func DefaultMayDiffer(variable *config.Object, path addrs.Path) bool {
	v := variable.Variable
	return isMember(path) && !v.Nullable && v.Default != nil && !hasNoContent(v.Default) && variable.Constraint().Type == cty.DynamicPseudoType
}

// hasDeclaredType reports whether an object's paths are those of a type, and not of an expression.
func hasDeclaredType(o *config.Object) bool {
	return o.Variable != nil || o.Constraint().Type != cty.DynamicPseudoType
}

// OutputPath returns the path of an output that a reader of some path depends on.
func OutputPath(output *config.Object, path addrs.Path) addrs.Path {
	if widened, ok := converted(output.Constraint().Type, path); ok {
		return widened
	}
	return path
}

// withSiblings widens a path that leads to an `any` in a list or a map. All the
// elements get one type there, so each depends on the others.
func withSiblings(ty cty.Type, path addrs.Path, inCollection bool) addrs.Path {
	if ty == cty.DynamicPseudoType && inCollection {
		return nil
	}
	if !isMember(path) || ty.IsPrimitiveType() {
		return path
	}
	members := memberTypes(ty, path[0])
	if len(members) != 1 {
		if inCollection || slices.ContainsFunc(members, func(t cty.Type) bool { return t != cty.DynamicPseudoType && t.HasDynamicTypes() }) {
			return path[:1]
		}
		return path
	}
	step := path[0]
	if ty.IsCollectionType() && reachesAny(members[0], path[1:]) {
		step, inCollection = addrs.Wildcard{}, true
	}
	return addrs.Path{step}.Join(withSiblings(members[0], path[1:], inCollection)...)
}

// reachesAny reports whether the part of a type at a path is or holds an `any`.
func reachesAny(ty cty.Type, path addrs.Path) bool {
	if ty == cty.DynamicPseudoType || len(path) == 0 {
		return ty.HasDynamicTypes()
	}
	return isMember(path) && slices.ContainsFunc(memberTypes(ty, path[0]), func(member cty.Type) bool { return reachesAny(member, path[1:]) })
}

func fittingSteps(ty cty.Type, path addrs.Path) int {
	switch {
	case len(path) == 0 || ty == cty.DynamicPseudoType:
		return len(path)
	case ty.IsSetType(), isShape(path) && ty.IsPrimitiveType():
		return 0
	case isShape(path):
		return 1
	}
	shortest := -1
	for _, member := range memberTypes(ty, path[0]) {
		if n := fittingSteps(member, path[1:]); n >= 0 && (shortest < 0 || n+1 < shortest) {
			shortest = n + 1
		}
	}
	return shortest
}

// memberTypes returns the types of the members that a step can select.
func memberTypes(ty cty.Type, step addrs.Step) (members []cty.Type) {
	switch {
	case ty.IsMapType() || ty.IsSetType() || ty.IsListType() && canIndex(step):
		return []cty.Type{ty.ElementType()}
	case ty.IsTupleType():
		for i, element := range ty.TupleElementTypes() {
			if Selects(asIndex(step), addrs.Index(i)) {
				members = append(members, element)
			}
		}
	case ty.IsObjectType() && step == addrs.Wildcard{}:
		for _, attribute := range ty.AttributeTypes() {
			members = append(members, attribute)
		}
	case ty.IsObjectType():
		name, _ := keyText(step).(addrs.Name)
		if attribute, ok := ty.AttributeTypes()[string(name)]; ok {
			return []cty.Type{attribute}
		}
	}
	return members
}
