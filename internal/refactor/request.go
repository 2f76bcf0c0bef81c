package refactor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/text"
)

// A Request asks for objects to get other addresses.
type Request struct {
	Dir  string // of the module from which the addresses start
	From []string
	// To is the new address of one object, or the call of the module that all go into.
	To string
	// Source is that of the call, which is needed where it is new.
	Source string
}

// A refactoring is what a request comes to.
type refactoring interface {
	// edit makes the draft. It fails where the request cannot be meant.
	edit() error
	summary() string
	// expected says what may differ besides addresses. It is asked after edit.
	expected() expectation
	// plainer returns another way to do the same, which may be easier to prove, or nil.
	plainer(*workspace) refactoring
}

// Move renames an object, or moves some into a module. The pair is [roots.Unchanged].
// It fails where the request cannot be meant, or where ctx ends.
func Move(ctx context.Context, pair *roots.Pair, options change.Options, request Request) (*Result, error) {
	w := newWorkspace(pair.Head, options)
	r, err := w.interpret(request)
	if err != nil {
		return nil, err
	}
	again := w.withNewDraft()
	result, err := w.attempt(ctx, pair, r)
	isUnproved := err == nil && !result.Proved() && result.Files != nil
	if plainer := r.plainer(again); isUnproved && plainer != nil {
		return again.attempt(ctx, pair, plainer)
	}
	return result, err
}

// attempt returns no files where the draft cannot even be made.
func (w *workspace) attempt(ctx context.Context, pair *roots.Pair, r refactoring) (*Result, error) {
	err := r.edit()
	if err != nil {
		return nil, err
	}
	result := &Result{Summary: r.summary(), Files: w.changes(), secretVariables: w.secretVariables(r.expected())}
	if w.hasObstacle() {
		result.Files = nil
	} else if result.Proof, err = w.prove(ctx, pair, result.Files, r.expected()); err != nil {
		return nil, err
	}
	if !w.layout.Has(".git") {
		w.noteOnly("Run mv in the directory that holds them all, with --dir.", "This is no git repository, so callers and readers above this directory are not seen")
	}
	result.Diagnostics = w.sorted()
	return result, nil
}

func (w *workspace) interpret(request Request) (refactoring, error) {
	to, err := parseAddress(request.To)
	if err != nil {
		return nil, err
	}
	var from []addrs.Object
	for _, address := range request.From {
		o, err := parseAddress(address)
		if err != nil {
			return nil, err
		}
		if len(from) > 0 && o.Module.Compare(from[0].Module) != 0 {
			return nil, fmt.Errorf("%s and %s are in different modules; move them one module at a time", from[0], o)
		}
		from = append(from, o)
	}
	m, err := w.descend(request.Dir, from[0].Module)
	if err != nil {
		return nil, err
	}
	var objects []*config.Object
	for _, address := range from {
		o, err := w.declared(m, address)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(objects, o) {
			objects = append(objects, o)
		}
	}
	depth := len(from[0].Module)
	if len(to.Module) < depth || to.Module[:depth].Compare(from[0].Module) != 0 {
		return nil, fmt.Errorf("%s is outside %s; mv renames within a module, or moves into one that it calls", to, from[0].Module)
	}
	to.Module = to.Module[depth:]
	return w.choose(m, objects, to, request.Source)
}

// choose takes a target that starts at the objects' module.
func (w *workspace) choose(m *module, objects []*config.Object, to addrs.Object, source string) (refactoring, error) {
	first, name := objects[0], config.NameOf(to)
	isRenamedCall := len(objects) == 1 && first.Call != nil && source == ""
	switch {
	case len(to.Module) == 0 && to.Kind == addrs.ModuleCall && !isRenamedCall:
		return &extraction{workspace: w, parent: m, objects: objects, callName: name, path: source}, nil
	case len(objects) > 1:
		return nil, fmt.Errorf("several objects can only go into a module that theirs calls, as in module.NAME, and not to %s", to)
	case len(to.Module) > 1:
		return nil, errors.New("mv goes into one module at a time")
	case name.Kind != first.Kind || name.Type != first.Type:
		return nil, fmt.Errorf("%s cannot become %s: only its name can change", first.Name, name)
	case len(to.Module) == 1:
		call := config.Name{Kind: addrs.ModuleCall, Name: to.Module[0].Name}
		return &extraction{workspace: w, parent: m, objects: objects, callName: call, path: source, newName: name.Name}, nil
	case source != "":
		return nil, errors.New("--source is for a move into a module, as in module.NAME")
	}
	return &renaming{workspace: w, home: m, old: first.Name, new: name}, nil
}

var movable = []addrs.Kind{addrs.Resource, addrs.Data, addrs.Ephemeral, addrs.Action, addrs.ModuleCall, addrs.Variable, addrs.Local, addrs.Output, addrs.Check}

func parseAddress(address string) (addrs.Object, error) {
	ref, err := addrs.Parse(address)
	o := ref.Object
	switch {
	case err != nil:
		return o, err
	case len(ref.Path) > 0:
		return o, fmt.Errorf("%s is a part of %s, and mv takes whole objects", ref, o)
	case o.Compare(o.Unkeyed()) != 0:
		return o, fmt.Errorf("%s has a key, and mv takes whole blocks; to change keys, edit count or for_each and run `refgraph fix`", o)
	case !slices.Contains(movable, o.Kind):
		return o, fmt.Errorf("mv cannot move %s", o)
	}
	names := []string{o.Name}
	for _, call := range o.Module {
		names = append(names, call.Name)
	}
	for _, name := range names {
		if !hclsyntax.ValidIdentifier(name) {
			return o, fmt.Errorf("%q is not a name: one starts with a letter or _, and holds only letters, digits, _ and -", name)
		}
	}
	return o, nil
}

// descend returns the module at the end of a chain of calls.
func (w *workspace) descend(dir string, calls addrs.Module) (*module, error) {
	m := w.byDir[dir]
	if err := checkOwned(w.source, dir); err != nil {
		return nil, fmt.Errorf("cannot edit %s: %w", dir, err)
	} else if m == nil {
		return nil, fmt.Errorf("%s: %w; name a module's directory with --dir", dir, config.ErrNoConfiguration)
	}
	for _, step := range calls {
		call, err := w.declared(m, addrs.Object{Kind: addrs.ModuleCall, Name: step.Name})
		if err != nil {
			return nil, err
		}
		if m = w.callee(m, call); m == nil {
			return nil, errNotLocal(call)
		}
	}
	return m, nil
}

func errNotLocal(call *config.Object) error {
	return fmt.Errorf("%s is not a local module of this repository, so it is not edited", call.Name)
}

func (w *workspace) declared(m *module, address addrs.Object) (*config.Object, error) {
	name := config.NameOf(address)
	o := m.Lookup(name)
	unread := slices.IndexFunc(m.Diagnostics, roots.IsUnparsed)
	switch {
	case o == nil && m.MayHide(name.Name) && unread >= 0:
		d := m.Diagnostics[unread]
		return nil, fmt.Errorf("%s may be in what cannot be read, at %s: %s", name, placeOf(d.Range), d.Summary)
	case o == nil:
		var others []string
		for _, other := range m.Objects {
			others = append(others, other.String())
		}
		return nil, errors.New(strings.TrimSuffix(fmt.Sprintf("%s is not declared in %s.%s", name, describeDir(m.Dir), text.DidYouMean(name.String(), others)), "."))
	case len(w.declarations(m, name)) == 0:
		return nil, fmt.Errorf("%s is generated, or in a fetched module, so it is not edited", name)
	}
	return o, nil
}

func describeDir(dir string) string {
	if dir == "." {
		return "the top directory"
	}
	return dir
}
