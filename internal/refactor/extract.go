package refactor

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/text"
)

// An extraction moves objects from a module, the parent, into one that it calls, the child.
type extraction struct {
	*workspace
	parent   *module
	objects  []*config.Object
	callName config.Name
	path     string // the call's source
	newName  string // of the only object; may be empty

	// wholeInstances says that what has count or for_each is handed over whole, and not an attribute of each instance.
	wholeInstances bool
	// splitInstances says that some such attribute was handed over.
	splitInstances bool

	// homes holds the parent, and the units that run it.
	homes  []*module
	call   *config.Object // nil where it is new
	dir    string         // the child's
	child  *config.Module // nil where it is new
	pieces []piece

	inputs, outputs ports
	waits           []wait
	// callLines holds the meta-arguments that the call gains.
	callLines []string
}

var extractable = []addrs.Kind{addrs.Resource, addrs.Data, addrs.Ephemeral, addrs.ModuleCall, addrs.Local}

func (x *extraction) summary() string {
	what := text.SomeOf(x.objects, 3, ", ", (*config.Object).String)
	var gains []string
	if n := len(x.inputs.added); n > 0 {
		gains = append(gains, text.Count(n, "variable"))
	}
	if n := len(x.outputs.added); n > 0 {
		gains = append(gains, text.Count(n, "output"))
	}
	if len(gains) == 0 {
		return fmt.Sprintf("Move %s into %s.", what, x.callName)
	}
	return fmt.Sprintf("Move %s into %s, which gains %s.", what, x.callName, strings.Join(gains, " and "))
}

// plainer hands over whole instances. Where their keys are unknown, the plan cannot tell that x[*].id, at 0, is x[0].id.
func (x *extraction) plainer(w *workspace) refactoring {
	if !x.splitInstances {
		return nil
	}
	return &extraction{workspace: w, parent: x.parent, objects: x.objects, callName: x.callName, path: x.path, newName: x.newName, wholeInstances: true}
}

func (x *extraction) expected() (e expectation) {
	e.child = x.dir
	for _, o := range x.objects {
		e.relocations = append(e.relocations, x.relocation(o))
	}
	for _, p := range x.outputs.added {
		e.newOutputs = append(e.newOutputs, p.name)
	}
	return e
}

// inChild returns the name that a moved object gets.
func (x *extraction) inChild(o *config.Object) config.Name {
	name := o.Name
	name.Name = cmp.Or(x.newName, name.Name)
	return name
}

func (x *extraction) relocation(o *config.Object) relocation {
	return relocation{x.homes, o.Name, x.inChild(o).In(addrs.Module{{Name: x.callName.Name}})}
}

func (x *extraction) moves(name config.Name) bool {
	return slices.ContainsFunc(x.objects, func(o *config.Object) bool { return o.Name == name })
}

func (x *extraction) edit() error {
	if err := x.findParent(); err != nil {
		return err
	}
	if err := x.findChild(); err != nil {
		return err
	}
	if err := x.checkObjects(); err != nil {
		return err
	}
	if x.findPieces(); x.hasObstacle() {
		return nil
	}
	x.newLineEnd = x.pieces[0].file.eol
	x.openPorts()
	x.connect()
	x.passProviders()
	for _, o := range x.objects {
		x.rebaseSource(o)
		x.relocate(x.relocation(o))
		x.noteMentions(x.relocation(o))
	}
	x.movePieces()
	x.declarePorts()
	x.writeCall()
	if x.call == nil || slices.ContainsFunc(x.objects, func(o *config.Object) bool { return o.Call != nil }) {
		x.noteInit()
	}
	return nil
}

// findParent takes the module that a unit runs for the unit.
func (x *extraction) findParent() error {
	if dir := x.parent.WorkDir(); dir != x.parent.Dir {
		x.parent = x.byDir[dir]
		for i, o := range x.objects {
			if x.parent == nil || x.parent.Lookup(o.Name) == nil {
				return fmt.Errorf("%s is the unit's own, and not in the module that it runs", o.Name)
			}
			x.objects[i] = x.parent.Lookup(o.Name)
		}
	}
	x.homes = slices.DeleteFunc(slices.Clone(x.modules), func(m *module) bool { return m.WorkDir() != x.parent.WorkDir() })
	return nil
}

func (x *extraction) findChild() error {
	x.call = x.parent.Lookup(x.callName)
	switch {
	case x.call == nil && x.path == "":
		return fmt.Errorf("%s is not declared; to make it, give its directory, as in --source ./modules/%s", x.callName, x.callName.Name)
	case x.path != "" && !config.IsLocal(x.path):
		return fmt.Errorf("--source is a path from the calling module, which starts with ./ or ../")
	case x.call != nil && x.callee(x.parent, x.call) == nil:
		return errNotLocal(x.call)
	case x.call != nil && x.call.Expansion() != nil:
		return fmt.Errorf("%s has count, for_each or enabled, so a block that goes into it would not have the same instances", x.callName)
	}
	written := ""
	if x.call != nil {
		written, _ = config.String(x.call.Call.Source)
	}
	x.path = strings.TrimSuffix(strings.ReplaceAll(cmp.Or(x.path, written), `\`, "/"), "/")
	dir, err := x.source.Join(x.parent.WorkDir(), x.path)
	if err == nil {
		x.dir, err = realName(x.source, dir)
	}
	if err == nil {
		err = checkOwned(x.source, x.dir)
	}
	if err != nil {
		return fmt.Errorf("cannot put a module in %s: %w", x.path, err)
	}
	if info, err := fs.Stat(x.source.FS, x.dir); err == nil && !info.IsDir() {
		return fmt.Errorf("cannot put a module in %s: it is a file", x.path)
	}
	switch child := x.byDir[x.dir]; {
	case x.call != nil && x.callee(x.parent, x.call) != child:
		return fmt.Errorf("%s is taken, at %s, by a call of %s", x.callName, placeOf(x.call.Range), written)
	case x.dir == x.parent.WorkDir():
		return fmt.Errorf("%s is the calling module's own directory", x.path)
	case child != nil:
		x.child = child.Module
		x.refuseOtherCallers(child)
	}
	return nil
}

func (x *extraction) refuseOtherCallers(child *module) {
	const remedy = "Move the blocks into a module that only this call uses."
	for _, c := range x.callsOf(child) {
		if c.Name != x.callName || !slices.Contains(x.homes, c.in) {
			x.refuse(c.Range, remedy, "%s also calls %s, and would gain the blocks", c.Name, x.dir)
		}
	}
	if child.HasBackend() || child.unit != nil {
		x.refuse(config.StartOf(x.dir), remedy, "%s is also run as a root, and would gain the blocks", x.dir)
	}
}

func (x *extraction) checkObjects() error {
	for _, o := range x.objects {
		switch taken := x.child.Lookup(x.inChild(o)); {
		case !slices.Contains(extractable, o.Kind):
			return fmt.Errorf("%s cannot go into a module: resources, data sources, module calls and locals can", o.Name)
		case o.InCheck != "":
			return fmt.Errorf("%s belongs to check.%s, and cannot leave it", o.Name, o.InCheck)
		case o == x.call:
			return fmt.Errorf("%s cannot go into itself", o.Name)
		case taken != nil:
			return fmt.Errorf("%s is taken in %s, at %s; give another name, as in %s", taken.Name, x.callName, placeOf(taken.Range), x.relocation(o).to.String()+"_2")
		}
		x.refuseUnread(x.parent, o.Name.Name)
		x.refuseUnreadTests(x.homes, o.Name.Name)
	}
	return nil
}

// rebaseSource lets a moved call of a local module name the same directory.
func (x *extraction) rebaseSource(o *config.Object) {
	for _, b := range x.declarations(x.parent, o.Name) {
		e := b.Body.Expr("source")
		if o.Call == nil || e == nil {
			continue
		}
		source, isLiteral := config.String(e)
		if !isLiteral {
			x.refuse(e.Range(), "Write it as a literal first.", "The source of %s is computed, so it cannot be told what it is from %s", o.Name, x.dir)
		} else if dir, err := x.layout.LocalDir(x.parent.Module, source); err == nil && config.IsLocal(source) {
			x.replaceRange(e.Range(), quoted(asSource(config.Rel(x.dir, dir))))
		}
	}
}

func asSource(relative string) string {
	if path.Base(relative) == ".." {
		relative += "/"
	}
	if config.IsLocal(relative) {
		return relative
	}
	return "./" + relative
}

func quoted(s string) string { return string(hclwrite.TokensForValue(cty.StringVal(s)).Bytes()) }

func (x *extraction) childFile(stem string) *draftFile { return x.fileFor(x.dir, stem, x.isLinked) }

// writeCall puts a new call where the first block was, or adds to the one that there is.
func (x *extraction) writeCall() {
	var arguments, lines []string
	for _, p := range x.inputs.added {
		arguments = append(arguments, p.name+" = "+p.value)
	}
	for _, group := range append([]string{strings.Join(arguments, "\n")}, x.callLines...) {
		if group != "" {
			lines = append(lines, "", group)
		}
	}
	if x.call != nil {
		if len(lines) > 0 {
			x.addToBlock(x.call.Range, lines...)
		}
		x.deletePieces(x.pieces)
		return
	}
	if !config.IsLocal(x.path) {
		x.path += "/"
	}
	call := block("module "+quoted(x.callName.Name), append([]string{"source = " + quoted(x.path)}, lines...)...)
	i := slices.IndexFunc(x.pieces, func(p piece) bool { return !p.isPartOfLocals && !p.keepsFileName })
	if i < 0 {
		x.fileFor(x.parent.WorkDir(), "main", x.isLinked).appendBlock(call)
		x.deletePieces(x.pieces)
		return
	}
	x.pieces[i].file.replace(x.pieces[i].start, x.pieces[i].end, call)
	x.deletePieces(slices.Delete(slices.Clone(x.pieces), i, i+1))
}
