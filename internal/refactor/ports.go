package refactor

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// A port is a variable or an output by which a value crosses into a module, or out of it.
type port struct {
	name, value string
	target      *config.Object // what the value reads; nil for path.module
}

// ports holds those of one kind.
type ports struct {
	byValue map[string]string
	taken   []string
	added   []port
}

// open returns the name of the port for a value. A new one takes the first of some names that is free.
func (p *ports) open(value string, target *config.Object, names ...string) string {
	if name, isOpen := p.byValue[value]; isOpen {
		return name
	}
	isFree := func(name string) bool { return !slices.Contains(p.taken, name) && hclsyntax.ValidIdentifier(name) }
	for n := 2; !slices.ContainsFunc(names, isFree); n++ {
		names = append(names, names[0]+"_"+strconv.Itoa(n))
	}
	name := names[slices.IndexFunc(names, isFree)]
	p.byValue[value] = name
	p.taken = append(p.taken, name)
	p.added = append(p.added, port{name, value, target})
	return name
}

// openPorts starts from those that the child has. The parent's variables come next, and so keep their names.
func (x *extraction) openPorts() {
	x.inputs = ports{byValue: map[string]string{}, taken: slices.Clone(reservedVariables)}
	x.outputs = ports{byValue: map[string]string{}}
	if x.child != nil {
		x.inputs.taken = append(x.inputs.taken, x.child.Names(addrs.Variable)...)
		x.outputs.taken = x.child.Names(addrs.Output)
	}
	if x.call != nil {
		for _, a := range x.call.Args.Attrs {
			if x.passesAsItIs(x.child.Lookup(config.Name{Kind: addrs.Variable, Name: a.Name}), a.Expr) {
				x.inputs.byValue[x.textAt(a.Expr.Range())] = a.Name
			}
		}
	}
	for _, a := range slices.DeleteFunc(x.argumentsIn(x.parent), func(a argument) bool { return !x.isMoved(a) }) {
		for _, use := range a.uses(x.parent.Module) {
			if variable := x.parent.Lookup(use.Name); variable != nil && variable.Variable != nil {
				x.inputs.open(use.Name.String(), variable, crossing{}.names(use.Name)...)
			}
		}
	}
}

func (x *extraction) declarePorts() {
	for _, p := range x.inputs.added {
		x.childFile("variables").appendBlock(block("variable "+quoted(p.name), x.describeInput(p)...))
	}
	for _, p := range x.outputs.added {
		lines := []string{"value = " + p.value}
		if x.isEphemeral(p.target, nil) {
			lines = append(lines, "ephemeral = true")
		}
		x.childFile("outputs").appendBlock(block("output "+quoted(p.name), lines...))
	}
}

// describeInput returns the arguments of a variable block. Of the parent's own
// variable it keeps what describes the value; the default and the checks stay with the parent.
func (x *extraction) describeInput(p port) (lines []string) {
	if p.target == nil {
		return []string{`description = "The directory of the calling module."`, "type = string"}
	}
	for _, a := range p.target.Written.Attrs {
		if p.target.Variable != nil && (a.Name == "description" || a.Name == "type") && !config.InJSON(a.Expr) {
			lines = append(lines, x.textAt(a.Range))
		}
	}
	if p.target.Sensitive {
		lines = append(lines, "sensitive = true")
	}
	if x.isEphemeral(p.target, nil) {
		lines = append(lines, "ephemeral = true")
	}
	return lines
}

// isEphemeral reports whether an object is, or is a local that is made from one that is.
func (x *extraction) isEphemeral(o *config.Object, seen []*config.Object) bool {
	if o == nil || o.Kind != addrs.Local || slices.Contains(seen, o) {
		return o != nil && o.Ephemeral
	}
	return slices.ContainsFunc(x.parent.Uses(o), func(u config.Use) bool { return x.isEphemeral(x.parent.Lookup(u.Name), append(seen, o)) })
}
