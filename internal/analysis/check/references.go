package check

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/text"
)

type moduleChecker struct {
	module      *config.Module
	found       []config.Diagnostic
	suggestions int
}

// maxSuggestions bounds the searches for a near name, each of which reads all names.
const maxSuggestions = 100

func (c *moduleChecker) report(d config.Diagnostic) { c.found = append(c.found, d) }

func (c *moduleChecker) object(o *config.Object) {
	for _, d := range o.Constraint().Invalid {
		c.report(config.Errorf("invalid-type", o.Written.Expr("type").Range(), "Invalid type for %s", o.Name).Because("%s", d.Detail))
	}
	for _, use := range c.module.Uses(o) {
		if !use.MayBeComment && (use.Meta == nil || use.Meta.Role != config.Unchecked) {
			c.use(o, use)
		}
	}
	for _, m := range o.Meta {
		if m.Role == config.Replace {
			c.triggers(m.Body.Attrs[0].Expr)
		}
	}
}

var builtInAttributes = map[config.Root][]string{
	config.Count:     {"index"},
	config.Each:      {"key", "value"},
	config.Path:      {"module", "root", "cwd"},
	config.Terraform: {"workspace", "applying"},
}

func (c *moduleChecker) use(o *config.Object, use config.Use) {
	// Where `tofu validate` does not look, an error that only a plan would meet is a warning.
	isKey := use.Root == config.Count || use.Root == config.Each
	unvalidated := use.Generated || isKey && !use.InExpansion && (o.Call != nil || use.Meta != nil && use.Meta.Role == config.Replace)
	report := func(d config.Diagnostic) {
		d.Warning = unvalidated
		c.report(d)
	}
	misplaced := func(detail string) {
		report(config.Errorf("misplaced-reference", use.Range, "%q has no meaning here", use.Word).Because("%s", detail))
	}
	switch valid := builtInAttributes[use.Root]; {
	case use.Root == config.Declared:
		c.declared(o, use)
	case use.Root == config.Invalid:
		report(config.Errorf("invalid-reference", use.Range, "%q is not a whole reference", use.Word).
			Because("Write a form such as var.NAME, local.NAME or TYPE.NAME, or put text in quotes."))
	case use.Root == config.Self:
		if use.Meta == nil || use.Meta.Role != config.Postcondition && use.Meta.Role != config.Provisioner {
			misplaced("It can be used only in provisioner, connection and postcondition blocks.")
		}
	case use.Root == config.Caller:
		if o.Kind != addrs.Action {
			misplaced("It can be used only in an action block.")
		}
	case !slices.Contains(valid, use.Attr):
		report(config.Errorf("invalid-reference", use.Range, "%q has no attribute %q", use.Word, use.Attr).
			Because("It has %s.%s", strings.Join(valid, ", "), text.DidYouMean(use.Attr, valid)))
	case use.Root == config.Count && (o.Count == nil || use.InExpansion):
		misplaced("It can be used only in a block that has count, and not in count itself.")
	case use.Root == config.Each && (o.ForEach == nil || use.InExpansion):
		misplaced("It can be used only in a block that has for_each, and not in for_each itself.")
	}
}

var nouns = map[addrs.Kind]string{
	addrs.Variable: "variable", addrs.Local: "local value", addrs.ModuleCall: "module call", addrs.Resource: "resource",
	addrs.Data: "data source", addrs.Ephemeral: "ephemeral resource", addrs.Action: "action", addrs.Output: "output",
}

func (c *moduleChecker) declared(o *config.Object, use config.Use) {
	target := c.module.Lookup(use.Name)
	switch {
	case target == nil && c.module.MayHide(use.Name.Name):
	case target == nil:
		c.report(config.Errorf("undeclared", use.Range, "Undeclared %s %s", nouns[use.Name.Kind], use.Name).
			Because("This module declares no %s named %q.%s", nouns[use.Name.Kind], use.Name.Name, c.suggestion(use.Name)))
	case target.InCheck != "" && o != target && o.Name != config.Name{Kind: addrs.Check, Name: target.InCheck}:
		c.report(config.Errorf("misplaced-reference", use.Range, "%s is visible only inside check.%s", use.Name, target.InCheck))
	case target == o && o.Call == nil && o.Variable == nil && (use.Meta == nil || use.Meta.Role == config.Precondition):
		d := config.Errorf("cycle", use.Range, "Cycle: %s reads itself", use.Name).Because("A declaration cannot refer to itself.")
		d.Warning = o.Kind.HasType() && use.Meta == nil // only a plan refuses it
		c.report(d)
	case use.Meta != nil && use.Meta.Role == config.DependsOn && target.Kind.HasType() && slices.ContainsFunc(use.Rest, isAttribute):
		c.report(config.Errorf("invalid-reference", use.Range, "depends_on names an attribute of %s", use.Name).Because("It takes whole resources or instances."))
	}
}

func isAttribute(step hcl.Traverser) bool {
	_, is := step.(hcl.TraverseAttr)
	return is
}

func (c *moduleChecker) suggestion(name config.Name) string {
	c.suggestions++
	if c.suggestions > maxSuggestions {
		return ""
	}
	written := strings.TrimPrefix(name.Type+"."+name.Name, ".")
	if hint := text.DidYouMean(written, c.module.Names(name.Kind)); hint != "" {
		return hint
	}
	// The name may be right and its kind wrong, as in var.x for local.x.
	for _, kind := range []addrs.Kind{addrs.Variable, addrs.Local, addrs.Resource, addrs.Data} {
		if other := (config.Name{Kind: kind, Type: name.Type, Name: name.Name}); c.module.Lookup(other) != nil {
			return " Did you mean " + other.String() + "?"
		}
	}
	return ""
}

// triggers checks the value of replace_triggered_by.
func (c *moduleChecker) triggers(e config.Expr) {
	list, ok := e.(*hclsyntax.TupleConsExpr)
	if !ok {
		c.invalidTrigger(e)
		return
	}
	for _, item := range list.Exprs {
		resources, valid := 0, true
		for _, use := range c.module.UsesOf(item, nil) {
			if use.Root == config.Declared && use.Name.Kind == addrs.Resource {
				resources++
			} else if use.Root != config.Count && (use.Root != config.Each || use.Attr != "key") {
				valid = false
			}
		}
		if !valid || resources != 1 {
			c.invalidTrigger(item)
		}
	}
}

func (c *moduleChecker) invalidTrigger(e config.Expr) {
	c.report(config.Errorf("invalid-trigger", e.Range(), "Invalid replace_triggered_by").
		Because("It takes a list of managed resources, their instances or their attributes, with only count.index and each.key as computed keys. Wrap any other value in a terraform_data resource."))
}
