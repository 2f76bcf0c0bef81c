package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
)

// override applies a block of an override file to the object that it names.
func (m *merger) override(base, with *Object) {
	if base.Kind == addrs.Local {
		base.Value, base.Range = with.Value, with.Range
		return
	}
	body := with.Written.Without("depends_on", "lifecycle")
	if a := with.Written.Attr("depends_on"); a != nil && !IsEmpty(a.Expr) {
		m.cannotOverride("depends_on", a.Range)
	}
	switch base.Kind {
	case addrs.Variable, addrs.Output:
		body = m.withoutConditions(body)
	case addrs.Provider:
		body = body.Without("for_each")
	case addrs.ModuleCall:
		if IsEmpty(body.Expr("providers")) {
			body = body.Without("providers")
		}
	}
	// Arguments in a _ block override, and are overridden, one by one.
	escaped := escapedArgs(body)
	kept := overrideBody(escapedArgs(base.Written), escaped).Without(plainNames(body)...)
	merged := overrideBody(base.Written.Without("_").Without(plainNames(escaped)...), body.Without("_"))
	if len(kept.Attrs)+len(kept.Blocks) > 0 {
		merged.Blocks = append(merged.Blocks, &Block{Type: "_", Body: kept, Range: with.Range})
	}
	for _, lifecycle := range with.Written.BlocksOf("lifecycle") {
		merged = m.overrideLifecycle(merged, lifecycle)
	}
	base.Written = merged
}

func (m *merger) overrideLifecycle(body Body, with *Block) Body {
	changes := m.withoutConditions(with.Body).Without("replace_triggered_by", "enabled")
	if IsEmpty(changes.Expr("ignore_changes")) {
		changes = changes.Without("ignore_changes")
	}
	merged := *with
	merged.Body = changes
	if old := body.BlocksOf("lifecycle"); len(old) > 0 {
		merged.Body, merged.Range = overrideBody(old[0].Body, changes), old[0].Range
	}
	return overrideBody(body, Body{Blocks: []*Block{&merged}})
}

func (m *merger) withoutConditions(body Body) Body {
	conditions := []string{"validation", "precondition", "postcondition"}
	for _, b := range body.Blocks {
		if slices.Contains(conditions, b.Type) {
			m.cannotOverride(b.Type, b.Range)
		}
	}
	return body.Without(conditions...)
}

func (m *merger) cannotOverride(what string, at hcl.Range) {
	m.report(Errorf("invalid-override", at, "An override cannot change %s", what).Because("Move it to the original block."))
}

// overrideBody replaces arguments and blocks alike by name.
func overrideBody(base, with Body) Body { return base.Without(names(with)...).join(with) }

func names(b Body) []string {
	var names []string
	for _, a := range b.Attrs {
		names = append(names, a.Name)
	}
	for _, block := range b.Blocks {
		names = append(names, block.Type)
	}
	return names
}

// plainNames returns the names that mean the same inside a _ block and outside.
func plainNames(b Body) []string {
	return names(b.Without("count", "for_each", "provider", "providers", "depends_on", "source", "version", "alias", "lifecycle", "provisioner", "connection", "ignore_nested_deprecations"))
}

func escapedArgs(b Body) (escaped Body) {
	for _, block := range b.BlocksOf("_") {
		escaped = escaped.join(block.Body)
	}
	return escaped
}
