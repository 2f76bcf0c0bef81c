package refactor

import (
	"fmt"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// A relocation gives an object of some modules another address within each.
type relocation struct {
	modules []*module
	from    config.Name
	to      addrs.Object
}

func (r relocation) hasState() bool {
	return r.from.Kind == addrs.Resource || r.from.Kind == addrs.ModuleCall
}

// A part is the steps of an address that name one object of one module.
type part struct {
	in    *module
	name  config.Name
	steps hcl.Traversal
	// keyed says that a key follows, and last that nothing else does.
	keyed, last bool
}

// partsOf divides an address that is written in a module, as far as it leads through the repository's modules.
func (w *workspace) partsOf(m *module, e config.Expr) (parts []part) {
	steps, _ := stepsOf(e)
	for m != nil {
		words := slices.IndexFunc(append(slices.Clip(steps), nil), func(step hcl.Traverser) bool { return wordOf(step) == "" })
		if words == 0 {
			break
		}
		ref := m.Reference(append(hcl.Traversal{hcl.TraverseRoot{Name: wordOf(steps[0])}}, steps[1:words]...))
		if ref.Root != config.Declared {
			break
		}
		p := part{in: m, name: ref.Name, steps: steps[:words-len(ref.Rest)]}
		steps = steps[len(p.steps):]
		if p.keyed = len(steps) > 0 && wordOf(steps[0]) == ""; p.keyed {
			steps = steps[1:]
		}
		p.last = len(steps) == 0
		parts = append(parts, p)
		m = w.callee(m, m.Lookup(ref.Name))
	}
	return parts
}

// naming returns the part of an address that names an object of the relocation's modules.
func (w *workspace) naming(r relocation, name config.Name, m *module, e config.Expr) (part, bool) {
	for _, p := range w.partsOf(m, e) {
		if p.name == name && slices.Contains(r.modules, p.in) {
			return p, true
		}
	}
	return part{}, false
}

// relocate adds the moved block, and lets every address of the object follow.
//
// A block that moves something to the whole object stays, and forms a chain with
// the new one: Terraform refuses two blocks that move to one address.
func (w *workspace) relocate(r relocation) {
	for _, m := range w.modules {
		for _, a := range w.argumentsIn(m) {
			if !w.movesWholeTo(r, r.from, m, a) {
				w.follow(r, m, a)
			}
		}
	}
	for _, t := range w.tests {
		for a := range argumentsOf(t.body) {
			for _, m := range t.subjectsOf(a) {
				w.follow(r, m, a)
			}
		}
	}
	if !r.hasState() {
		return
	}
	for _, m := range r.modules {
		if o := m.Lookup(r.from); o != nil {
			w.fileForMoves(m, o).appendBlock(movedBlock(r.from.In(nil), r.to))
		}
	}
}

func movedBlock(from, to addrs.Object) string {
	return block("moved", "from = "+from.String(), "to = "+to.String())
}

// movesWholeTo reports whether an argument is the target of a moved block that takes all of something to an object.
func (w *workspace) movesWholeTo(r relocation, name config.Name, m *module, a argument) bool {
	if a.Name != "to" || !a.isIn("moved") {
		return false
	}
	to, names := w.naming(r, name, m, a.Expr)
	from, _ := stepsOf(a.blocks[0].Body.Expr("from"))
	return names && to.last && !to.keyed && len(from) > 0 && wordOf(from[len(from)-1]) != ""
}

func (w *workspace) follow(r relocation, m *module, a argument) {
	for _, e := range a.addresses() {
		p, names := w.naming(r, r.from, m, e)
		if !names {
			continue
		}
		w.renameStep(p.steps[len(p.steps)-1].SourceRange(), r.from.Name, r.to.Name)
		if len(r.to.Module) == 0 {
			continue
		}
		first := wordOf(p.steps[0])
		w.renameStep(p.steps[0].SourceRange(), first, r.to.Module.String()+"."+first)
		if provider := a.blocks[0].Body.Attr("provider"); a.isIn("import") && provider != nil {
			w.dropImportProvider(provider)
		}
	}
}

// dropImportProvider removes what Terraform refuses in an import into a module. The resource names its own.
func (w *workspace) dropImportProvider(provider *config.Attr) {
	if f := w.file(provider.Range.Filename); f.isJSON() {
		w.refuse(provider.Range, "Remove it: the resource names its provider.", "An import in JSON syntax names a provider, which an import into a module cannot")
	} else {
		f.deleteItem(provider.Range)
	}
}

// fileForMoves returns where an object's moved block goes. It stays beside a
// declaration that is linked or copied into the module, and so reaches all who have that.
func (w *workspace) fileForMoves(m *module, o *config.Object) *draftFile {
	declaring := w.real(o.Range.Filename)
	isAway := w.isLinked(declaring) || path.Dir(declaring) != m.WorkDir()
	if isAway && path.Ext(declaring) != ".json" {
		return w.file(declaring)
	}
	return w.fileFor(m.WorkDir(), "moved", w.isLinked)
}

// reclaim frees a name that moved blocks still use, where the object goes back to
// it. The block that leaves the name is cut out of the chain, which would else be a cycle.
func (w *workspace) reclaim(r relocation) error {
	name := config.NameOf(r.to)
	for _, m := range r.modules {
		for _, removal := range m.Removed {
			if removal.From.Compare(r.to) == 0 {
				return fmt.Errorf("%s is taken by the removed block at %s", name, placeOf(removal.Range))
			}
		}
		for _, move := range m.Moves {
			if move.From.Unkeyed().Compare(r.to) != 0 {
				continue
			}
			leadsBack := move.From.Key == nil && len(move.To.Module) == 0 && leadsTo(m.Moves, move.To, r.from.In(nil))
			if !leadsBack || path.Ext(move.Range.Filename) == ".json" {
				return fmt.Errorf("%s is taken by the moved block at %s; remove that once every state has applied it", name, placeOf(move.Range))
			}
			w.cutOut(r, move)
		}
	}
	return nil
}

func leadsTo(moves []config.Move, from, to addrs.Object) bool {
	for range moves {
		i := slices.IndexFunc(moves, func(m config.Move) bool { return m.From.Compare(from) == 0 })
		if i < 0 {
			break
		}
		from = moves[i].To
	}
	return from.Compare(to) == 0
}

func (w *workspace) cutOut(r relocation, move config.Move) {
	f := w.file(move.Range.Filename)
	f.deleteItem(f.blockAt(move.Range).Range())
	name := config.NameOf(move.From)
	for _, m := range w.modules {
		for _, a := range w.argumentsIn(m) {
			if w.movesWholeTo(r, name, m, a) {
				p, _ := w.naming(r, name, m, a.Expr)
				w.renameStep(p.steps[len(p.steps)-1].SourceRange(), name.Name, move.To.Name)
			}
		}
	}
}

func placeOf(r hcl.Range) string { return fmt.Sprintf("%s:%d", r.Filename, r.Start.Line) }
