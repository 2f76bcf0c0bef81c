package suggest

import (
	"context"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// A root is what one reads, and then what is proposed for it.
type root struct {
	dir string
	// path is its directory from that of the settings.
	path string
	// inferred names the environments that its var files give it.
	inferred  []string
	variables map[string]*variable

	runs         []run
	hasProjects  bool
	environments []environment
}

// A variable is the workspace or an environment variable, as one root reads it.
type variable struct {
	at hcl.Range
	// isInput says that it is a TF_VAR_, which matters only where something sets it.
	isInput  bool
	isSecret bool
	// isWorkspace says that it is read only as terraform.workspace, and not by get_env.
	isWorkspace bool
	// picks holds the values that pick something in the source.
	picks []value
	// mustPick says that any other value is an error.
	mustPick bool
	// fallback is what it is where it is not set, or zero.
	fallback value
	// segment is, from 1, the part of the root's path that is its value; or else 0.
	segment int
}

// survey finds the variables that a root reads in any of its environments.
func survey(ctx context.Context, l *roots.Layout, dir string) *root {
	r := &root{dir: dir, path: config.Rel(l.Dir, dir), variables: map[string]*variable{}}
	for _, env := range l.Environments(dir) {
		if env.Origin != roots.Default {
			r.inferred = append(r.inferred, env.Name)
		}
		if ctx.Err() != nil {
			break
		}
		loaded, err := l.Load(dir, env, roots.Options{})
		if err != nil {
			continue
		}
		if d, err := l.Define(dir, env, roots.Options{}); err == nil {
			for _, unset := range d.UnsetVars {
				r.reads(unset.Name, unset.Range).setFallback(value{unset.Default, unset.Range})
			}
		}
		r.surveyModules(loaded)
	}
	return r
}

func (r *root) reads(name string, at hcl.Range) *variable {
	if r.variables[name] == nil {
		r.variables[name] = &variable{at: at, isSecret: isSecretName(name)}
	}
	return r.variables[name]
}

func (v *variable) setFallback(fallback value) {
	if v.fallback.text == "" && !v.isSecret && isFitToCopy(fallback.text) {
		v.fallback = fallback
	}
}

func (r *root) surveyModules(loaded *roots.Loaded) {
	for _, o := range loaded.Config.Root.Module.OfKind(addrs.Variable) {
		name := inputPrefix + o.Name.Name
		isRead := r.variables[name] != nil && !r.variables[name].isInput
		v := r.reads(name, o.Range)
		v.isInput = !isRead
		ephemeral, _ := config.Literal(o.Written.Expr("ephemeral"))
		v.isSecret = v.isSecret || o.Sensitive || ephemeral == cty.True
	}
	if loaded.ReadsWorkspace() {
		at := placeOfWorkspace(loaded.Config.Modules)
		if r.variables[workspace] == nil {
			r.reads(workspace, at).isWorkspace = true
		}
		r.variables[workspace].setFallback(value{roots.DefaultEnvironment, at})
		loaded = loaded.InAnyWorkspace()
	}
	ev := eval.New(loaded.Config.Root, loaded.Values)
	ev.Survey()
	for _, choice := range ev.Choices() {
		if v := r.variables[nameOf(choice.Named)]; v != nil && !v.isSecret {
			v.add(choice.Options)
		}
	}
}

const inputPrefix = "TF_VAR_"

// nameOf returns the variable that an unknown is, or "".
func nameOf(u unknowns.Unknown) string {
	switch u.Kind {
	case unknowns.Workspace:
		return workspace
	case unknowns.Environment:
		return u.Name
	case unknowns.Variable:
		return inputPrefix + strings.TrimPrefix(u.Name, "var.")
	}
	return ""
}

func (v *variable) add(options []eval.Option) {
	for _, o := range options {
		if o.Value.Type() != cty.String || !isFitToCopy(o.Value.AsString()) {
			continue
		}
		v.mustPick = v.mustPick || o.Required
		if text := o.Value.AsString(); !holds(v.picks, text) {
			v.picks = append(v.picks, value{text, o.Range})
		}
	}
}

func (v *variable) hasPick(text string) bool {
	return holds(v.picks, text)
}

func placeOfWorkspace(modules []*config.Module) hcl.Range {
	for _, m := range modules {
		for _, o := range m.Objects {
			for _, use := range m.Uses(o) {
				if use.Root == config.Terraform && use.Attr != "applying" {
					return use.Range
				}
			}
		}
	}
	return hcl.Range{}
}
