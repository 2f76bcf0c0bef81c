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

// A component is a unit or a stack block.
type component struct {
	block
	dir   string
	stack *file // that has it, or that it is injected into
}

// autoinclude returns the component's block of that type as a file, or nil.
func (c component) autoinclude() *file {
	blocks := c.Body.BlocksOf("autoinclude")
	if len(blocks) == 0 {
		return nil
	}
	b := blocks[0]
	if c.in.inner[b] == nil {
		c.in.inner[b] = edited(c.in, func(f *file) {
			f.body = b.Body
			f.context = nil
			f.outer = c.in
			f.within = addrs.Path{addrs.Name(c.Type), addrs.Name(label(c.Block)), addrs.Name(b.Type)}
		})
	}
	return c.in.inner[b]
}

// components returns a stack's own, and over them those of the autoinclude block that made it, which may be nil.
func (f *file) components(injected *file) (all []component) {
	var blocks []block
	files := append([]*file{f}, f.includedStacks()...)
	for _, typ := range []string{"unit", "stack"} {
		var ofType []block
		for _, in := range files {
			for _, b := range in.body.BlocksOf(typ) {
				ofType = append(ofType, block{b, in})
			}
		}
		if injected != nil {
			for _, b := range injected.body.BlocksOf(typ) {
				ofType = replace(ofType, block{b, injected})
			}
		}
		blocks = append(blocks, ofType...)
	}
	placed := map[string]map[string]string{"unit": {}, "stack": {}}
	for _, b := range blocks {
		e := f.required(b.Block, "path")
		if e == nil {
			continue
		}
		base := path.Join(f.dir(), generatedDir)
		if b.in.isSet(b.Body, "no_dot_terragrunt_stack", cty.True) {
			base = f.dir()
		}
		written, known := text(b.in.value(e))
		if dir, inside := f.unit.join(base, written); known && inside && config.Within(base, dir) && dir != f.dir() {
			all = append(all, component{b, dir, f})
			placed[b.Type][label(b.Block)] = dir
		} else {
			f.unit.report(config.Errorf("stack-path", e.Range(), "Cannot tell where this %s goes", b.Type).
				Because("Its path must be known, and stay inside the stack's directory.").Unread())
		}
	}
	f.placed = placed
	return all
}

// includedStacks returns the files whose components a stack's include blocks add to its own.
// Those blocks stay unmodelled, as an experiment decides whether Terragrunt follows them.
func (f *file) includedStacks() (files []*file) {
	for _, b := range f.body.BlocksOf("include") {
		e := b.Body.Expr("path")
		if e == nil {
			continue
		}
		written, known := text(f.value(e))
		if name, inside := f.unit.join(f.dir(), written); known && inside && f.unit.exists(name) {
			included := f.unit.open(name, nil)
			included.values = f.values
			files = append(files, included)
		}
	}
	return files
}

// enter makes the component's files appear in its directory, and returns its
// values. It reports false, with a diagnostic, where they are not at hand.
func (c component) enter() (*passed, bool) {
	u, e := c.in.unit, c.in.required(c.Block, "source")
	if e == nil {
		return nil, false
	}
	// A stack that is itself a copy names its sources from the original.
	from := c.in.locate(e, "", path.Dir(c.stack.stored), c.dir)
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

// enterStack reports whether a stack above makes a unit or a stack in the
// unit's directory, and if so gives it its files and values.
func (u *Unit) enterStack(typ string) bool {
	for _, dir := range slices.Backward(ancestors(u.Dir, u.top)) {
		enter := func(u *Unit) bool { return u.descend(u.openStack(dir, u.valuesBeside(dir)), nil, typ, maxStackDepth) }
		// A stack that does not make the unit must leave no trace in it.
		if u.has(path.Join(dir, stackFile)) && enter(u.repository.newUnit(u.Dir, u.options)) {
			return enter(u)
		}
	}
	return false
}

func (u *Unit) descend(f, injected *file, typ string, levels int) bool {
	for _, c := range f.components(injected) {
		isSought := c.Type == typ && c.dir == u.Dir
		leadsThere := c.Type == "stack" && levels > 0 && config.Within(c.dir, u.Dir)
		if !isSought && !leadsThere {
			continue
		}
		passed, ok := c.enter()
		if isSought {
			u.values = passed
		} else if !ok || !u.descend(u.openStack(c.dir, passed), c.autoinclude(), typ, levels-1) {
			continue
		}
		u.madeBy = append(u.madeBy, c)
		// An edit to another unit's block does not concern this one.
		f.body = f.body.Without("unit", "stack")
		if c.in == f {
			f.body.Blocks = append(f.body.Blocks, c.Block)
		}
		return true
	}
	// A stack that does not parse may make any unit in its directory.
	return typ == "unit" && len(f.unread) > 0 && config.Within(path.Join(f.dir(), generatedDir), u.Dir)
}

// A stackUnit is one that a stack makes.
type stackUnit struct {
	name string // its label, or "" within a nested stack
	dir  string
}

// stackUnits returns the units that a stack makes, at any depth.
func (u *Unit) stackUnits(f, injected *file, levels int) (made []stackUnit) {
	for _, c := range f.components(injected) {
		passed, ok := c.enter()
		switch {
		case c.Type == "unit":
			made = append(made, stackUnit{label(c.Block), c.dir})
		case levels == 0:
			u.report(config.Errorf("stack-source", c.Range, "Stacks are nested over %d deep", maxStackDepth).Because("One may be its own source.").Unread())
		case ok && u.fatal == nil:
			for _, inner := range u.stackUnits(u.openStack(c.dir, passed), c.autoinclude(), levels-1) {
				made = append(made, stackUnit{dir: inner.dir})
			}
		}
	}
	return made
}

// unitsOfStack returns those of the stack in dir, be it one that another makes. It returns none where there is no stack.
func (r *Repository) unitsOfStack(dir string) []stackUnit {
	return r.stacks.Get(dir, func() []stackUnit {
		u := r.newUnit(dir, listing)
		switch {
		case u.enterStack("stack"):
			return u.stackUnits(u.openStack(dir, u.values), u.madeBy[0].autoinclude(), maxStackDepth)
		case u.has(path.Join(dir, stackFile)):
			return u.stackUnits(u.openStack(dir, u.valuesBeside(dir)), nil, maxStackDepth)
		}
		return nil
	})
}
