package plan

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/plan"
)

// formatVersion is that of "tofu show -json", not refgraph's own.
const formatVersion = "1.2"

type document struct {
	FormatVersion string `json:"format_version"`
	PlannedValues struct {
		RootModule *module `json:"root_module"`
	} `json:"planned_values"`
	ResourceChanges []resourceChange      `json:"resource_changes"`
	OutputChanges   map[string]difference `json:"output_changes"`

	Complete          bool              `json:"complete"`
	Diagnostics       graph.Diagnostics `json:"diagnostics"`
	Unknowns          []query.Unknown   `json:"unknowns"`
	UnresolvedModules []string          `json:"unresolved_module_changes,omitempty"`
	Providers         []string          `json:"provider_changes,omitempty"`
}

type module struct {
	Address      string            `json:"address,omitempty"`
	Resources    []plannedResource `json:"resources,omitempty"`
	ChildModules []*module         `json:"child_modules,omitempty"`
}

type resource struct {
	Address      string `json:"address"`
	Mode         string `json:"mode"`
	Type         string `json:"type"`
	Name         string `json:"name"`
	Index        any    `json:"index,omitempty"`
	ProviderName string `json:"provider_name"`
}

type plannedResource struct {
	resource
	Values          any `json:"values"`
	SensitiveValues any `json:"sensitive_values"`
}

type resourceChange struct {
	resource
	PreviousAddress string     `json:"previous_address,omitempty"`
	ModuleAddress   string     `json:"module_address,omitempty"`
	Change          difference `json:"change"`
	ActionReason    string     `json:"action_reason,omitempty"`
	Certainty       string     `json:"certainty"`
}

type difference struct {
	Actions         []string  `json:"actions"`
	Before          any       `json:"before"`
	After           any       `json:"after"`
	AfterUnknown    any       `json:"after_unknown"`
	BeforeSensitive any       `json:"before_sensitive"`
	AfterSensitive  any       `json:"after_sensitive"`
	ReplacePaths    [][]any   `json:"replace_paths,omitempty"`
	Importing       *struct{} `json:"importing,omitempty"`
}

func changeOf(before, after cty.Value, actions ...string) difference {
	old, now := encode(before), encode(after)
	return difference{Actions: actions, Before: old.value, After: now.value, AfterUnknown: now.unknown, BeforeSensitive: old.hidden, AfterSensitive: now.hidden}
}

// JSON writes a plan in the format of "tofu show -json". As there, the instances
// that do not change are listed too, as no-op.
func JSON(w io.Writer, single *change.Single, diagnostics graph.Diagnostics) error {
	p := single.Plan
	d := document{FormatVersion: formatVersion, ResourceChanges: []resourceChange{}, OutputChanges: map[string]difference{}}
	d.Complete, d.Diagnostics = diagnostics.Complete(), append(graph.Diagnostics{}, diagnostics...)
	d.Unknowns = query.Unknowns(single.Unknowns)
	d.PlannedValues.RootModule = &module{}
	modules := map[string]*module{"": d.PlannedValues.RootModule}
	for _, in := range p.Instances {
		c := in.Change
		if c == nil {
			c = &plan.Change{Address: in.Addr, Action: plan.Move, Certain: true}
		}
		entry := entryOf(c, in)
		d.ResourceChanges = append(d.ResourceChanges, entry)
		m := moduleAt(modules, in.Addr.Module)
		m.Resources = append(m.Resources, plannedResource{entry.resource, entry.Change.After, entry.Change.AfterSensitive})
	}
	for _, c := range p.Changes {
		if c.After == nil {
			d.ResourceChanges = append(d.ResourceChanges, entryOf(c, plan.Planned{Prior: c.Before}))
		}
	}
	for _, o := range p.Outputs {
		d.OutputChanges[o.Name] = changeOf(o.Before, o.After, outputAction(o))
	}
	for _, m := range p.Modules {
		d.UnresolvedModules = append(d.UnresolvedModules, m.Address.String())
	}
	for _, c := range p.Providers {
		d.Providers = append(d.Providers, c.Address.String())
	}
	return query.JSON(w, d)
}

func moduleAt(modules map[string]*module, address addrs.Module) *module {
	m := modules[address.String()]
	if m == nil {
		m = &module{Address: address.String()}
		parent := moduleAt(modules, address[:len(address)-1])
		modules[m.Address], parent.ChildModules = m, append(parent.ChildModules, m)
	}
	return m
}

func outputAction(o plan.Output) string {
	switch {
	case !o.Changed:
		return "no-op"
	case o.Before == cty.NilVal:
		return "create"
	case o.After == cty.NilVal:
		return "delete"
	}
	return "update"
}

func entryOf(c *plan.Change, planned plan.Planned) resourceChange {
	in := cmp.Or(planned.Instance, planned.Prior)
	entry := resourceChange{
		resource:      resource{c.Address.String(), "managed", c.Address.Type, c.Address.Name, keyOf(c.Address.Key), providerName(in)},
		ModuleAddress: c.Address.Module.String(),
		ActionReason:  actionReason(c),
		Certainty:     c.Certainty(),
	}
	var before, after cty.Value
	old, now := planned.Printable()
	if planned.Prior != nil {
		before = valuesOf(old, planned.Prior.Schema(), false)
	}
	if planned.Instance != nil {
		after = valuesOf(now, in.Schema(), planned.Prior == nil || c.Action == plan.Replace)
	}
	entry.Change = changeOf(before, after, actionsOf(c)...)
	if c.Previous != nil {
		entry.PreviousAddress = c.Previous.String()
	}
	if c.Reason == plan.Imported {
		entry.Change.Importing = &struct{}{}
	}
	for _, a := range c.Arguments {
		if c.Action == plan.Replace && a.Replaces >= schema.Sometimes {
			entry.Change.ReplacePaths = append(entry.Change.ReplacePaths, stepsOf(a.Path))
		}
	}
	return entry
}

func actionsOf(c *plan.Change) []string {
	switch {
	case c.Action == plan.Move:
		return []string{"no-op"}
	case c.ForgetsOld:
		return []string{"forget", "create"}
	case c.CreateBeforeDestroy:
		return []string{"create", "delete"}
	case c.Action == plan.Replace:
		return []string{"delete", "create"}
	}
	return []string{string(c.Action)}
}

func actionReason(c *plan.Change) string {
	switch {
	case c.Reason == plan.ByProvider:
		return "replace_because_cannot_update"
	case c.Reason == plan.ByTrigger:
		return "replace_by_triggers"
	case c.Reason == plan.NoResource && c.Action != plan.Create:
		return "delete_because_no_resource_config"
	}
	return ""
}

func providerName(in *eval.Instance) string {
	source := in.Tree.Module.ProviderSource(in.Object.Provider)
	if strings.Count(source, "/") == 1 {
		return "registry.opentofu.org/" + source
	}
	return source
}

func keyOf(key addrs.InstanceKey) any {
	if key == (addrs.AnyKey{}) {
		return nil
	}
	return key
}

// stepsOf stops at a member of a set, which has no key.
func stepsOf(path addrs.Path) (steps []any) {
	if i := slices.Index(path, addrs.Step(addrs.Wildcard{})); i >= 0 {
		path = path[:i]
	}
	for _, step := range path {
		steps = append(steps, step)
	}
	return steps
}
