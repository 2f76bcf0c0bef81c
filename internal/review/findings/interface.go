package findings

import (
	"path"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/terragrunt"
	"github.com/refgraph/refgraph/internal/text"
)

// brokenInterfaces reports each local module once, under its first call.
// It does so even where every caller here is up to date, as others may exist.
func brokenInterfaces(p *pass) (found []*Finding) {
	seen := map[*config.Module]bool{}
	for _, pair := range p.Match.Modules {
		old, new := pair.Base, pair.Head
		// A call that is pointed at another module breaks neither.
		otherModule := new.Parent != nil && old.Module.Dir != new.Module.Dir && p.Head.Layout.Holds(old.Module.Dir)
		if isWrittenHere(old) && isWrittenHere(new) && !otherModule && !seen[new.Module] {
			seen[new.Module] = true
			found = append(found, brokenInterface(p, old, new)...)
		}
	}
	return found
}

// isWrittenHere rules out a remote module, and what stands for a unit's source that is not at hand.
func isWrittenHere(t *config.Tree) bool {
	return !t.Installed && t.Module.Lookup(config.Name{Kind: addrs.Output, Name: terragrunt.AllOutputs}) == nil
}

func brokenInterface(p *pass, old, new *config.Tree) (found []*Finding) {
	dir := text.Sentencef("%s", p.Name(new.Module.WorkDir()))
	if dir.String() == "." {
		dir = text.Sentencef("the root module")
	}
	report := func(o *config.Object, isRemoved bool, what string) {
		adviceOn := moduleAdvice
		isAddedByUnit := new.Parent == nil && p.Head.Root.FilesAreObjects && path.Dir(o.Range.Filename) != new.Module.WorkDir()
		if isOnlyRun(p, new) || isAddedByUnit {
			adviceOn = p.rootAdvice
		}
		if advice := adviceOn(o, isRemoved); advice.String() != "" {
			summary := text.Sentencef("%s is "+what+" ", o.Name).Then(dir)
			found = append(found, &Finding{Kind: Interface, Object: o.In(new.Addr), Location: p.At(o.Range, isRemoved), Summary: summary, Advice: advice})
		}
	}
	for _, o := range old.Module.Objects {
		isInterface := o.Kind == addrs.Output || o.Kind == addrs.Variable
		if isInterface && new.Module.Lookup(o.Name) == nil {
			report(o, true, "removed from")
		}
	}
	for _, o := range new.Module.OfKind(addrs.Variable) {
		was := old.Module.Lookup(o.Name)
		wasOptional := was == nil || was.Variable.Default != nil
		isSupplied := new.Parent == nil && isGiven(p, o.Name.Name)
		if o.Variable.Default == nil && wasOptional && !isSupplied {
			report(o, false, "newly required by")
		}
	}
	return found
}

// isOnlyRun reports whether a module is a root that nothing is meant to call: its own directory says where its state is.
func isOnlyRun(p *pass, t *config.Tree) bool {
	isUnit := p.Head.Root.FilesAreObjects
	return t.Parent == nil && t.Module.WorkDir() == p.Head.Dir && (t.Module.HasBackend() || isUnit)
}

// moduleAdvice is for an output or a variable that is removed, or a variable that is newly required.
func moduleAdvice(o *config.Object, isRemoved bool) text.Sentence {
	switch {
	case o.Kind == addrs.Output:
		return text.Sentencef("A caller that reads it fails. If other repositories call the module, keep it or release a major version.")
	case isRemoved:
		return text.Sentencef("A caller that sets it fails. If other repositories call the module, keep it or release a major version.")
	}
	return text.Sentencef("A caller that does not set it fails. If other repositories call the module, give it a default or release a major version.")
}

// rootAdvice is [moduleAdvice] for a root that is only run. It is empty where there is nothing to do.
func (p *pass) rootAdvice(o *config.Object, isRemoved bool) text.Sentence {
	if o.Kind == addrs.Output {
		return text.Sentencef("If a script or another repository reads it from the state, keep it until that stops.")
	}
	if !isRemoved {
		return text.Sentencef("Not every environment sets it. Set it wherever the root is run, or give it a default.")
	}
	if file := stillSetIn(p, o.Name.Name); file != "" {
		return text.Sentencef("Remove its value from %s too.", p.Name(file))
	}
	if o.Variable.Default != nil || wasGiven(p, o.Name.Name) {
		return text.Sentence{}
	}
	return text.Sentencef("Its value came from outside the repository. Stop passing it, as a plan with that %s fails.", "-var")
}

// isGiven reports whether a var file sets a root variable, in every environment.
func isGiven(p *pass, name string) bool {
	return !slices.ContainsFunc(p.Environments, func(e *change.Environment) bool {
		e.Load()
		return e.Head.Root != nil && e.Head.Root.Values.Given[name].Range.Filename == ""
	})
}

// wasGiven reports whether the base has a value for a root variable, in some environment.
func wasGiven(p *pass, name string) bool {
	return slices.ContainsFunc(p.Environments, func(e *change.Environment) bool {
		e.Load()
		if e.Base.Root == nil {
			return false
		}
		_, isSet := e.Base.Root.Values.Given[name]
		return isSet
	})
}

// stillSetIn returns a var file of the root's own that sets a variable in the head, or "". Those outside it may serve other roots.
func stillSetIn(p *pass, name string) string {
	for _, e := range p.Environments {
		if e.Head.Environment == nil {
			continue
		}
		for _, file := range e.Head.Layout.Files(e.Head.Dir, *e.Head.Environment) {
			if !roots.IsVarFile(file) || !config.Within(e.Head.Dir, file) {
				continue
			}
			if values, _ := e.Head.Layout.Arguments(file); values.Attr(name) != nil {
				return file
			}
		}
	}
	return ""
}
