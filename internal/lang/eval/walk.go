package eval

import (
	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// maxListed is how many instances an evaluator lists one by one. Past it, an
// object has one instance whose key is unknown.
const maxListed = 200_000

// Resources returns the instances of all resources and data sources, by module
// and in source order.
func (ev *Evaluator) Resources() (resources []*Instance) {
	for _, s := range ev.Scopes(nil) {
		for _, o := range s.tree.Module.Objects {
			if o.Kind == addrs.Resource || o.Kind == addrs.Data {
				resources = append(resources, s.InstancesOf(o)...)
			}
		}
	}
	return resources
}

// A Filter picks objects, and with each the calls above it. A nil one picks all.
type Filter func(*config.Tree, *config.Object) bool

// Takes reports whether an object is picked.
func (f Filter) Takes(t *config.Tree, o *config.Object) bool { return f == nil || f(t, o) }

// Scopes returns the instances of the modules that could be read, under the
// calls that a filter picks. Parents come first.
func (ev *Evaluator) Scopes(only Filter) []*Scope { return ev.Root.appendAll(nil, only) }

func (s *Scope) appendAll(all []*Scope, only Filter) []*Scope {
	all = append(all, s)
	for _, call := range s.tree.Module.OfKind(addrs.ModuleCall) {
		if only.Takes(s.tree, call) {
			for _, child := range s.Children(call) {
				all = child.appendAll(all, only)
			}
		}
	}
	return all
}

// Children returns the instances of a module that s calls, if it could be read.
func (s *Scope) Children(call *config.Object) (children []*Scope) {
	if s.tree.Children[call.Name.Name].Module != nil {
		for _, key := range s.listed(call) {
			children = append(children, s.Child(call, key))
		}
	}
	return children
}

// InstancesOf returns the instances of an object in all instances of its module.
func (ev *Evaluator) InstancesOf(in *config.Tree, o *config.Object) (instances []*Instance) {
	for _, s := range ev.scopesOf(in) {
		instances = append(instances, s.InstancesOf(o)...)
	}
	return instances
}

func (ev *Evaluator) scopesOf(t *config.Tree) (scopes []*Scope) {
	if t.Parent == nil {
		return []*Scope{ev.Root}
	}
	for _, parent := range ev.scopesOf(t.Parent) {
		scopes = append(scopes, parent.Children(t.Call)...)
	}
	return scopes
}

// InstancesOf returns the instances of an object of the module.
func (s *Scope) InstancesOf(o *config.Object) (instances []*Instance) {
	for _, key := range s.listed(o) {
		instances = append(instances, s.instance(o, key))
	}
	return instances
}

func (s *Scope) listed(o *config.Object) []addrs.InstanceKey {
	in := s.Instances(o)
	if in.listed == nil && in.Count > 1 && s.ev.listed+in.Count > maxListed {
		s.ev.warn(o.Range)
		in.listed = []addrs.InstanceKey{addrs.AnyKey{}}
	} else if in.listed == nil {
		in.listed = in.Keys()
		if o.Repeated() {
			s.ev.listed += len(in.listed)
		}
	}
	return in.listed
}

// Tree returns the module that s is an instance of.
func (s *Scope) Tree() *config.Tree { return s.tree }

// Addr returns the address of s, with keys.
func (s *Scope) Addr() addrs.Module { return s.addr }

// Parent returns the instance of the calling module, or nil.
func (s *Scope) Parent() *Scope {
	if s.call == nil {
		return nil
	}
	return s.call.scope
}

// Scope returns the instance of the module that holds the instance.
func (in *Instance) Scope() *Scope { return in.body.frame.scope }

// Evaluator returns the one that the instance belongs to.
func (in *Instance) Evaluator() *Evaluator { return in.Scope().ev }
