package roots

import (
	"slices"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// Under returns the root's modules and values with some unknowns taken for granted.
// The tree is nil where the root has an error so.
func (r *Loaded) Under(chosen eval.Chosen) (*config.Tree, eval.Options, error) {
	root := r
	if early, identity := chosen.Early(); early != nil && len(r.Values.EarlierChoices) > 0 {
		var err error
		if root, err = r.readAgain.Try(identity, func() (*Loaded, error) { return r.readUnder(early) }); root == nil {
			return nil, eval.Options{}, err
		}
	}
	values := root.Values
	values.Name = r.Values.Name
	values.Read = r.Values.Read
	values.UnknownWorkspace = r.Values.UnknownWorkspace
	values.Chosen = chosen
	return root.Config.Root, values, nil
}

// readUnder returns nil where the root has an error so.
func (r *Loaded) readUnder(chosen eval.Chosen) (*Loaded, error) {
	env := r.Environment
	env.chosen = chosen
	root, err := r.Layout.Load(r.Run.Dir, env, r.options)
	if err != nil {
		return nil, err
	}
	isError := func(d config.Diagnostic) bool { return d.Incomplete && !d.Warning }
	if slices.ContainsFunc(root.Config.Root.Module.Diagnostics, isError) || len(root.InputErrors()) > 0 {
		return nil, nil
	}
	return root, nil
}

// InAnyWorkspace returns the root with its workspace unknown, for evaluation. Its graphs stay the root's own.
func (r *Loaded) InAnyWorkspace() *Loaded {
	other := *r
	other.Root = new(*r.Root)
	other.Values.UnknownWorkspace = true
	return &other
}
