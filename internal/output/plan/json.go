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
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/plan"
)

// The versions are those of the OpenTofu whose format is written, not refgraph's own.
const (
	formatVersion      = "1.2"
	stateFormatVersion = "1.0"
	terraformVersion   = "1.11.5"
)

type document struct {
	FormatVersion    string                   `json:"format_version"`
	TerraformVersion string                   `json:"terraform_version"`
	Variables        map[string]variableValue `json:"variables"`
	PlannedValues    *values                  `json:"planned_values"`
	ResourceChanges  []resourceChange         `json:"resource_changes"`
	OutputChanges    map[string]difference    `json:"output_changes"`
	PriorState       *state                   `json:"prior_state,omitempty"`
	Configuration    *configuration           `json:"configuration"`
	Errored          bool                     `json:"errored"`

	Complete          bool              `json:"complete"`
	Diagnostics       graph.Diagnostics `json:"diagnostics"`
	Unknowns          []query.Unknown   `json:"unknowns"`
	UnresolvedModules []string          `json:"unresolved_module_changes,omitempty"`
	Providers         []string          `json:"provider_changes,omitempty"`
}

type resource struct {
	Address      string `json:"address"`
	Mode         string `json:"mode"`
	Type         string `json:"type"`
	Name         string `json:"name"`
	Index        any    `json:"index,omitempty"`
	ProviderName string `json:"provider_name"`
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
	Actions         []string   `json:"actions"`
	Before          any        `json:"before"`
	After           any        `json:"after"`
	AfterUnknown    any        `json:"after_unknown"`
	BeforeSensitive any        `json:"before_sensitive"`
	AfterSensitive  any        `json:"after_sensitive"`
	ReplacePaths    [][]any    `json:"replace_paths,omitempty"`
	Importing       *importing `json:"importing,omitempty"`
}

func changeOf(before, after cty.Value, actions ...string) difference {
	old, now := encode(before), encode(after)
	return difference{Actions: actions, Before: old.value, After: now.value, AfterUnknown: now.unknown, BeforeSensitive: old.hidden, AfterSensitive: now.hidden}
}

// JSON writes a plan in the format of "tofu show -json". As there, the instances
// that do not change are listed too, as no-op.
func JSON(w io.Writer, single *change.Single, diagnostics graph.Diagnostics) error {
	p := single.Plan
	d := document{
		FormatVersion: formatVersion, TerraformVersion: terraformVersion,
		Variables: variablesOf(p), PlannedValues: newValues(), Configuration: configurationOf(p),
		ResourceChanges: []resourceChange{}, OutputChanges: map[string]difference{},
		Errored: diagnostics.HasErrors(), Complete: diagnostics.Complete(), Diagnostics: append(graph.Diagnostics{}, diagnostics...),
	}
	d.Unknowns = query.Unknowns(single.Unknowns)
	prior := newValues()
	add := func(c *plan.Change, planned plan.Planned) {
		entry := entryOf(p, c, planned)
		d.ResourceChanges = append(d.ResourceChanges, entry)
		if planned.Instance != nil {
			d.PlannedValues.addResource(c.Address.Module, plannedResource{entry.resource, entry.Change.After, entry.Change.AfterSensitive})
		}
		if planned.Prior != nil {
			prior.addResource(c.Address.Module, plannedResource{entry.resource, entry.Change.Before, entry.Change.BeforeSensitive})
		}
	}
	for _, in := range p.Instances {
		add(cmp.Or(in.Change, &plan.Change{Address: in.Addr, Action: plan.Move, Certain: true}), in)
	}
	for _, c := range p.Changes {
		if c.After == nil {
			add(c, plan.Planned{Prior: c.Before})
		}
	}
	for _, o := range p.Outputs {
		d.OutputChanges[o.Name] = changeOf(o.Before, o.After, outputAction(o))
		prior.addOutput(o.Name, o.Before)
		d.PlannedValues.addOutput(o.Name, o.After)
	}
	if p.Base != nil {
		d.PriorState = &state{stateFormatVersion, terraformVersion, prior}
	}
	for _, m := range p.Modules {
		d.UnresolvedModules = append(d.UnresolvedModules, m.Address.String())
	}
	for _, c := range p.Providers {
		d.Providers = append(d.Providers, c.Address.String())
	}
	return query.JSON(w, d)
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

func entryOf(p *plan.Plan, c *plan.Change, planned plan.Planned) resourceChange {
	in := cmp.Or(planned.Instance, planned.Prior)
	entry := resourceChange{
		resource:      resource{c.Address.String(), "managed", c.Address.Type, c.Address.Name, keyOf(c.Address.Key), providerName(in)},
		ModuleAddress: c.Address.Module.String(),
		ActionReason:  actionReason(p, c),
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
		entry.Change.Importing = importingAs(p.ImportID(c))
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

func actionReason(p *plan.Plan, c *plan.Change) string {
	switch {
	case c.Reason == plan.ByProvider:
		return "replace_because_cannot_update"
	case c.Reason == plan.ByTrigger:
		return "replace_by_triggers"
	case c.After != nil || c.Reason != plan.NoResource && c.Reason != plan.NoKey:
		return ""
	case c.Reason == plan.NoResource && c.Previous != nil:
		return "delete_because_no_move_target"
	case c.Reason == plan.NoResource:
		return "delete_because_no_resource_config"
	}
	return keyReason(p.Head.Root, c.Address)
}

// keyReason says why a resource that is still declared has lost an instance.
func keyReason(s *eval.Scope, address addrs.Object) string {
	for _, step := range address.Module {
		call := s.Tree().Children[step.Name].Call
		if !slices.Contains(s.Instances(call).Keys(), step.Key) {
			return "delete_because_no_module"
		}
		s = s.Child(call, step.Key)
	}
	o := s.Tree().Module.Lookup(config.NameOf(address))
	_, isIndex := address.Key.(addrs.IntKey)
	_, isName := address.Key.(addrs.StringKey)
	switch {
	case isIndex && o.Count != nil:
		return "delete_because_count_index"
	case isName && o.ForEach != nil:
		return "delete_because_each_key"
	case address.Key == nil && o.Enabled != nil:
		return "delete_because_enabled_false"
	}
	return "delete_because_wrong_repetition"
}

func providerName(in *eval.Instance) string {
	return fullName(in.Tree.Module.ProviderSource(in.Object.Provider))
}

func fullName(source string) string {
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
