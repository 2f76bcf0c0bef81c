package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
)

// A configuration is the head's source, from which policy tools learn what refers to what.
type configuration struct {
	Providers  map[string]providerConfig `json:"provider_config,omitempty"`
	RootModule moduleConfig              `json:"root_module"`

	// shown holds, for each resource with instances, whether each argument hides nothing in any.
	shown map[*config.Object]map[string]bool
	ev    *eval.Evaluator
}

type providerConfig struct {
	Name          string         `json:"name"`
	FullName      string         `json:"full_name"`
	Alias         string         `json:"alias,omitempty"`
	ModuleAddress string         `json:"module_address,omitempty"`
	Expressions   map[string]any `json:"expressions,omitempty"`
}

type moduleConfig struct {
	Outputs     map[string]outputConfig   `json:"outputs,omitempty"`
	Resources   []resourceConfig          `json:"resources,omitempty"`
	ModuleCalls map[string]callConfig     `json:"module_calls,omitempty"`
	Variables   map[string]variableConfig `json:"variables,omitempty"`
}

type outputConfig struct {
	Sensitive  bool        `json:"sensitive,omitempty"`
	Expression *expression `json:"expression,omitempty"`
}

type variableConfig struct {
	Sensitive bool `json:"sensitive,omitempty"`
}

// blockConfig is what resources and module calls share.
type blockConfig struct {
	Expressions map[string]any `json:"expressions,omitempty"`
	Count       *expression    `json:"count_expression,omitempty"`
	ForEach     *expression    `json:"for_each_expression,omitempty"`
	DependsOn   []string       `json:"depends_on,omitempty"`
}

type resourceConfig struct {
	Address      string              `json:"address"`
	Mode         string              `json:"mode"`
	Type         string              `json:"type"`
	Name         string              `json:"name"`
	ProviderKey  string              `json:"provider_config_key"`
	Provisioners []provisionerConfig `json:"provisioners,omitempty"`
	blockConfig
}

type provisionerConfig struct {
	Type string `json:"type"`
}

type callConfig struct {
	Source  string       `json:"source"`
	Version string       `json:"version_constraint,omitempty"`
	Module  moduleConfig `json:"module"`
	blockConfig
}

type expression struct {
	Constant   any      `json:"constant_value,omitempty"`
	References []string `json:"references,omitempty"`
}

// placeArguments are those of a provider's configuration that hold no credential.
var placeArguments = []string{"region", "project", "zone"}

func configurationOf(p *plan.Plan) *configuration {
	c := &configuration{Providers: map[string]providerConfig{}, shown: map[*config.Object]map[string]bool{}, ev: p.Head}
	if p.Head == nil {
		return c
	}
	for _, in := range p.Instances {
		if c.shown[in.Object] == nil {
			c.shown[in.Object] = map[string]bool{}
		}
		_, after := in.Printable()
		for name, v := range after {
			wasShown, seen := c.shown[in.Object][name]
			c.shown[in.Object][name] = (wasShown || !seen) && !hidesAny(v)
		}
	}
	c.RootModule = c.module(p.Head.Root.Tree())
	return c
}

func (c *configuration) module(t *config.Tree) moduleConfig {
	out := moduleConfig{Outputs: map[string]outputConfig{}, ModuleCalls: map[string]callConfig{}, Variables: map[string]variableConfig{}}
	if t.Module == nil {
		return out
	}
	for _, o := range t.Module.Objects {
		switch name := o.Name.Name; o.Kind {
		case addrs.Variable:
			out.Variables[name] = variableConfig{o.Sensitive}
		case addrs.Output:
			out.Outputs[name] = outputConfig{o.Sensitive, c.expression(t, o.Value, false)}
		case addrs.Resource, addrs.Data:
			out.Resources = append(out.Resources, c.resource(t, o))
		case addrs.ModuleCall:
			source, _ := config.String(o.Call.Source)
			version, _ := config.String(o.Call.Version)
			out.ModuleCalls[name] = callConfig{config.WithoutCredentials(source), version, c.module(t.Children[name]), c.block(t, o, nil)}
		}
	}
	return out
}

func (c *configuration) resource(t *config.Tree, o *config.Object) resourceConfig {
	out := resourceConfig{Address: o.String(), Mode: "data", Type: o.Type, Name: o.Name.Name, ProviderKey: c.provider(t, o.Provider)}
	facts := t.Module.SchemaOf(o, c.ev.Schemas)
	if o.Kind == addrs.Resource {
		out.Mode = "managed"
		facts = cmp.Or(facts, c.ev.Facts(t.Module.ProviderSource(o.Provider), o.Type))
	}
	for _, b := range o.Written.BlocksOf("provisioner") {
		out.Provisioners = append(out.Provisioners, provisionerConfig{strings.Join(b.Labels, "")})
	}
	out.blockConfig = c.block(t, o, facts)
	return out
}

// provider adds the configuration that a name means in a module, and returns its key.
func (c *configuration) provider(t *config.Tree, name string) string {
	entry := providerConfig{FullName: fullName(t.Module.ProviderSource(name))}
	holder, block := t.ResolveProvider(name)
	key := name
	if block != nil {
		name = block.Name.Name
		entry.ModuleAddress = holder.Addr.String()
		key = strings.TrimPrefix(entry.ModuleAddress+":"+name, ":")
	}
	if _, done := c.Providers[key]; done {
		return key
	}
	entry.Name, entry.Alias, _ = strings.Cut(name, ".")
	if block != nil {
		entry.Expressions = c.body(holder, block.Args, nil, func(name string) bool { return slices.Contains(placeArguments, name) })
	}
	c.Providers[key] = entry
	return key
}

func (c *configuration) block(t *config.Tree, o *config.Object, facts *schema.Block) blockConfig {
	out := blockConfig{
		Expressions: c.body(t, o.Args, facts, func(name string) bool { return c.shown[o][name] }),
		Count:       c.expression(t, o.Count, true),
		ForEach:     c.expression(t, o.ForEach, false),
	}
	for _, u := range t.Module.Uses(o) {
		if u.Meta != nil && u.Meta.Role == config.DependsOn && u.Root == config.Declared {
			out.DependsOn = append(out.DependsOn, u.Name.String())
		}
	}
	return out
}

// body leaves out dynamic blocks, as the format does.
func (c *configuration) body(t *config.Tree, body config.Body, facts *schema.Block, isShown func(name string) bool) map[string]any {
	expressions := map[string]any{}
	for _, a := range body.Attrs {
		expressions[a.Name] = c.expression(t, a.Expr, isShown(a.Name))
	}
	for _, b := range body.Blocks {
		if b.Dynamic != nil {
			continue
		}
		field := cmp.Or(facts.Field(b.Type), &schema.Field{})
		inner := c.body(t, b.Body, field.Block, func(string) bool { return isShown(b.Type) })
		if field.Nesting == schema.Single {
			expressions[b.Type] = inner
			continue
		}
		earlier, _ := expressions[b.Type].([]any)
		expressions[b.Type] = append(earlier, inner)
	}
	return expressions
}

// expression returns nil for none. It gives a constant only if that is shown.
func (c *configuration) expression(t *config.Tree, e config.Expr, isShown bool) *expression {
	if e == nil {
		return nil
	}
	out := &expression{}
	uses := t.Module.UsesOf(e, nil)
	for _, u := range uses {
		out.References = append(out.References, referencesOf(u)...)
	}
	if len(uses) == 0 && isShown {
		if v := c.ev.Evaluate(t, e); eval.Showable(v) {
			out.Constant = encode(v).value
		}
	}
	return out
}

// referencesOf returns a reference and each shorter one, down to its object. It
// stops at the first attribute, since a later step may be the key of a sensitive map.
func referencesOf(u config.Use) []string {
	if u.Root != config.Declared {
		return []string{strings.TrimSuffix(u.Word+"."+u.Attr, ".")}
	}
	references := []string{u.Name.String()}
	if u.Name.Kind == addrs.Variable || u.Name.Kind == addrs.Local {
		return references
	}
	for _, step := range u.Rest {
		references = slices.Insert(references, 0, references[0]+config.PathOf(hcl.Traversal{step}).String())
		if _, isAttribute := step.(hcl.TraverseAttr); isAttribute {
			break
		}
	}
	return references
}
