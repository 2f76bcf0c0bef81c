package plan

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan"
)

// A state is the base, as it is taken to have been applied.
type state struct {
	FormatVersion    string  `json:"format_version"`
	TerraformVersion string  `json:"terraform_version"`
	Values           *values `json:"values"`
}

// values are the resources and outputs before a plan, or after it.
type values struct {
	Outputs    map[string]outputValue `json:"outputs,omitempty"`
	RootModule *module                `json:"root_module"`

	modules map[string]*module
}

type outputValue struct {
	Sensitive bool `json:"sensitive"`
	Value     any  `json:"value,omitempty"`
}

type module struct {
	Address      string            `json:"address,omitempty"`
	Resources    []plannedResource `json:"resources,omitempty"`
	ChildModules []*module         `json:"child_modules,omitempty"`
}

type plannedResource struct {
	resource
	Values          any `json:"values"`
	SensitiveValues any `json:"sensitive_values"`
}

func newValues() *values {
	root := &module{}
	return &values{Outputs: map[string]outputValue{}, RootModule: root, modules: map[string]*module{"": root}}
}

func (v *values) addResource(in addrs.Module, r plannedResource) {
	m := v.moduleAt(in)
	m.Resources = append(m.Resources, r)
}

func (v *values) moduleAt(address addrs.Module) *module {
	m := v.modules[address.String()]
	if m == nil {
		m = &module{Address: address.String()}
		v.modules[m.Address] = m
		parent := v.moduleAt(address[:len(address)-1])
		parent.ChildModules = append(parent.ChildModules, m)
	}
	return m
}

// addOutput passes over cty.NilVal.
func (v *values) addOutput(name string, value cty.Value) {
	if value != cty.NilVal {
		v.Outputs[name] = outputValue{Sensitive: hidesAny(value), Value: encode(value).value}
	}
}

func hidesAny(v cty.Value) bool {
	for _, part := range cty.DeepValues(v) {
		if eval.Hidden(part) {
			return true
		}
	}
	return false
}

type variableValue struct {
	Value any `json:"value"`
}

func variablesOf(p *plan.Plan) map[string]variableValue {
	variables := map[string]variableValue{}
	if p.Head != nil {
		for _, o := range p.Head.Root.Tree().Module.OfKind(addrs.Variable) {
			variables[o.Name.Name] = variableValue{encode(p.Head.Variable(o)).value}
		}
	}
	return variables
}
