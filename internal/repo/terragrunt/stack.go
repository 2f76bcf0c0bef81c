package terragrunt

import (
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// generatedDir is where a stack puts its units.
const generatedDir = ".terragrunt-stack"

// maxStackDepth is how deep stacks may make others.
const maxStackDepth = 8

// passed is what a unit or a stack reads as `values`.
type passed struct {
	in   *file
	path addrs.Path  // to them, in that file
	expr config.Expr // nil where they are the whole file
}

func (p *passed) value() cty.Value {
	if p.expr == nil {
		return p.in.arguments()
	}
	return p.in.value(p.expr)
}

func (u *Unit) valuesBeside(dir string) *passed {
	if name := path.Join(dir, valuesFile); u.exists(name) {
		return &passed{in: u.readValues(name)}
	}
	return nil
}

// A component is a unit or a stack block of a stack file.
type component struct {
	block
	dir string
}

func (f *file) components() (all []component) {
	for _, b := range slices.Concat(f.body.BlocksOf("unit"), f.body.BlocksOf("stack")) {
		e := f.required(b, "path")
		if e == nil {
			continue
		}
		base := path.Join(f.dir(), generatedDir)
		if f.isSet(b.Body, "no_dot_terragrunt_stack", cty.True) {
			base = f.dir()
		}
		written, known := text(f.value(e))
		if dir, inside := f.unit.join(base, written); known && inside && config.Within(base, dir) && dir != f.dir() {
			all = append(all, component{block{b, f}, dir})
		} else {
			f.unit.report(config.Errorf("stack-path", e.Range(), "Cannot tell where this %s goes", b.Type).
				Because("Its path must be known, and stay inside the stack's directory.").Unread())
		}
	}
	return all
}

// enter makes the component's files appear in its directory, and returns its
// values. It reports false, with a diagnostic, where they are not at hand.
func (c component) enter() (*passed, bool) {
	u, e := c.in.unit, c.in.required(c.Block, "source")
	if e == nil {
		return nil, false
	}
	// A stack that is itself a copy names its sources from the original.
	from := c.in.locate(e, path.Dir(c.in.stored), c.dir)
	if from.dir == "" {
		u.report(config.Errorf("stack-source", e.Range(), "The source of this %s is not at hand", c.Type).Because("%s", from.why).Unread())
		return nil, false
	}
	u.copies = append(u.copies, copied{c.dir, from.dir})
	if values := c.Body.Expr("values"); values != nil {
		return &passed{c.in, addrs.Path{addrs.Name(c.Type), addrs.Name(label(c.Block)), addrs.Name("values")}, values}, true
	}
	return u.valuesBeside(c.dir), true
}

func (u *Unit) openStack(dir string, values *passed) *file {
	f := u.open(path.Join(dir, stackFile), nil)
	f.values = values
	return f
}

// enterStack reports whether a stack above makes the unit, and if so gives it
// its files and values.
func (u *Unit) enterStack() bool {
	for _, dir := range slices.Backward(ancestors(u.Dir, u.top)) {
		if !u.has(path.Join(dir, stackFile)) {
			continue
		}
		// A stack that does not make the unit must leave no trace in it.
		if trial := u.repository.newUnit(u.Dir, u.options); trial.descend(dir, trial.valuesBeside(dir), maxStackDepth) {
			return u.descend(dir, u.valuesBeside(dir), maxStackDepth)
		}
	}
	return false
}

func (u *Unit) descend(dir string, values *passed, levels int) bool {
	f := u.openStack(dir, values)
	for _, c := range f.components() {
		isUnit := c.Type == "unit"
		if isUnit && c.dir != u.Dir || !isUnit && (levels == 0 || !config.Within(c.dir, u.Dir)) {
			continue
		}
		passed, ok := c.enter()
		if isUnit {
			u.values = passed
		} else if !ok || !u.descend(c.dir, passed, levels-1) {
			continue
		}
		// An edit to another unit's block does not concern this one.
		f.body = f.body.Without("unit", "stack")
		f.body.Blocks = append(f.body.Blocks, c.Block)
		return true
	}
	// A stack that does not parse may make any unit in its directory.
	return len(f.unread) > 0 && config.Within(path.Join(dir, generatedDir), u.Dir)
}

// stackUnits returns the directories of the units that a stack makes, at any depth.
func (u *Unit) stackUnits(dir string, values *passed, levels int) (dirs []string) {
	for _, c := range u.openStack(dir, values).components() {
		passed, ok := c.enter()
		switch {
		case c.Type == "unit":
			dirs = append(dirs, c.dir)
		case levels == 0:
			u.report(config.Errorf("stack-source", c.Range, "Stacks are nested over %d deep", maxStackDepth).Because("One may be its own source.").Unread())
		case ok && u.fatal == nil:
			dirs = append(dirs, u.stackUnits(c.dir, passed, levels-1)...)
		}
	}
	return dirs
}
