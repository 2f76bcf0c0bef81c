package plan

import (
	"cmp"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/inside"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/text"
)

// An explanation says why something is only possible.
type explanation struct {
	unknowns []unknowns.Unknown
	// follows says that it hangs on something upstream that may change, and is not known to.
	follows bool
}

func (e *explanation) add(other explanation) {
	e.unknowns = append(e.unknowns, other.unknowns...)
	e.follows = e.follows || other.follows
}

func because(u ...unknowns.Unknown) explanation { return explanation{unknowns: u} }

// explain names the unknowns of a change that is not certain, once. They are the
// first ones on the way: what reads a module that may change is put down to that module.
func (p *planner) explain(c *Change) []unknowns.Unknown {
	if p.explained[c] || c.Certain && c.Address.Kind == addrs.Resource {
		return c.Unknowns
	}
	p.explained[c] = true // which also ends a cycle
	var why explanation
	switch {
	case c.Before != nil && c.After != nil:
		why = p.whyUpdate(c)
	case !c.Certain:
		why = p.whyExistence(c)
	}
	if c.Address.Kind == addrs.ModuleCall && !why.follows {
		why = because(p.unresolvedModule(cmp.Or(c.After, c.Before), c))
	}
	if len(why.unknowns) == 0 {
		why = because(p.providerRule(cmp.Or(c.After, c.Before)))
	}
	c.Unknowns = unknowns.Distinct(why.unknowns)
	c.Downstream = why.follows && !c.SurelyChanges
	return c.Unknowns
}

// whyUpdate explains an instance that both revisions have. It follows only where all that differs in it does.
func (p *planner) whyUpdate(c *Change) (why explanation) {
	follows := len(c.Arguments) > 0
	for _, a := range c.Arguments {
		if c.Action == Replace && c.Reason == ByProvider && a.Replaces < schema.Sometimes {
			continue
		}
		var one explanation
		if !a.Certain {
			one = p.whyArgument(c, a)
		}
		mayBeRespelt := !a.Certain && len(one.unknowns) == 0 && (c.After.Certain || inside.IsWhollyKnown(a.After))
		mayReplace := a.Certain && a.Replaces != schema.Never && a.Replaces != schema.Always
		if (mayBeRespelt || mayReplace) && c.Address.Kind == addrs.Resource {
			one = because(p.providerRule(c.After))
		}
		follows = follows && one.follows
		why.add(one)
	}
	why.follows = follows
	if c.Reason == ByTrigger {
		why = p.whyTrigger(c)
	}
	if !c.After.Certain && !why.follows {
		why.unknowns = append(why.unknowns, p.whyUncertain(c.After).unknowns...)
	}
	return why
}

func (p *planner) whyArgument(c *Change, a Argument) explanation {
	if c.Address.Kind == addrs.ModuleCall && a.Name() == "depends_on" {
		return p.whyDeferred(c.After)
	}
	if c.Giver != "" && slices.Equal(a.Path, config.ProviderPath) {
		return because(otherProvider(c))
	}
	if a.Opened {
		return explanation{}
	}
	return p.between(p.sources(a.Before), p.sources(a.After))
}

func (p *planner) whyTrigger(c *Change) explanation {
	for _, other := range p.Changes {
		if other.Address.String() == c.Trigger && !other.Certain {
			return explanation{p.explain(other), true}
		} else if other.Address.String() == c.Trigger {
			return because(p.computed(cmp.Or(other.After, other.Before)))
		}
	}
	return explanation{}
}

// whyExistence explains an instance that only one revision is known to have.
func (p *planner) whyExistence(c *Change) (why explanation) {
	in := cmp.Or(c.After, c.Before)
	other := p.baseTree
	if c.After == nil {
		other = p.headTree
	}
	about := func(kind unknowns.Kind, format string) explanation {
		u := p.declaredBy(kind, in)
		u.Summary = text.Sentencef(format, u.Name)
		return because(u)
	}
	switch {
	case c.Reason == Imported:
		return about(unknowns.State, "What the import of %s will find is not known")
	case c.Reason == NoFacts:
		return about(unknowns.Module, "%s moves into or out of a module that is not on disk")
	case hides(other, in.Tree.Root(), c.Address):
		return about(unknowns.File, "A file that cannot be read may declare %s")
	case c.Action == Delete && in.Certain && p.stateMayForget(c):
		return about(unknowns.Tool, "OpenTofu remembers the destroy = false of %s and forgets it, and Terraform destroys it")
	case p.impliedModuleMove(c.Address, other):
		return about(unknowns.Tool, "OpenTofu moves the module of %s to or from index 0, and Terraform destroys it")
	}
	// The keys in either revision decide.
	var before, after []eval.Source
	block := c.Address.Unkeyed().String()
	if olds := p.byBlock[block]; len(olds) > 0 {
		before = p.sources(olds[0].Expansion())
	}
	if unsure := p.unsure[block]; len(unsure) > 0 {
		after = p.sources(unsure[0].Expansion())
	}
	if why = p.between(before, after); len(why.unknowns) > 0 {
		why.follows = why.follows && len(before) > 0 && len(after) > 0
		return why
	}
	if !in.Certain {
		return p.whyUncertain(in)
	}
	if c.After == nil && c.Reason == NoResource {
		return about(unknowns.Tool, "The removed block for %s does not say whether to destroy: Terraform does, and OpenTofu does not")
	}
	return because(p.assumed()...)
}

// whyUncertain explains an instance that may not exist.
func (p *planner) whyUncertain(in *eval.Instance) explanation {
	sources := p.sources(in.Expansion())
	why := p.between(sources, sources)
	why.add(because(p.assumed()...))
	return why
}

func (p *planner) assumed() (all []unknowns.Unknown) {
	for _, ev := range []*eval.Evaluator{p.Head, p.Base} {
		if ev != nil && ev.Assumed != nil {
			all = append(all, *ev.Assumed)
		}
	}
	return all
}

func (p *planner) sources(v cty.Value) []eval.Source {
	if v == cty.NilVal || p.Head.IsLargeAndKnown(v) {
		return nil
	}
	return eval.Sources(v)
}

// between explains why two values may differ: by the sources that the second gained,
// or else by those that it lost, or else by those that they share.
func (p *planner) between(before, after []eval.Source) (why explanation) {
	gained, lost := without(after, before), without(before, after)
	if why = p.whyHalfResolved(slices.Concat(lost, gained)); why.follows {
		return why
	}
	for _, s := range gained {
		why.add(p.whySource(s, true))
	}
	if len(gained) > 0 {
		// Something that stands for the same upstream takes the place of another.
		why.follows = why.follows && len(lost) > 0
		return why
	}
	if len(lost) == 0 {
		lost = after
	}
	for _, s := range lost {
		why.add(p.whySource(s, false))
	}
	return why
}

// whyHalfResolved names the modules, among some sources, that only one revision can look into.
// What reads one has other terms, whether or not its value differs.
func (p *planner) whyHalfResolved(sources []eval.Source) (why explanation) {
	for _, s := range sources {
		in := s.Attribute.Instance
		if in == nil || in.Object.Call == nil {
			continue
		}
		i := slices.IndexFunc(p.Modules, func(m *Change) bool { return m.Before == in || m.After == in })
		if i >= 0 && isHalfResolved(p.Modules[i]) {
			why.add(explanation{p.explain(p.Modules[i]), true})
		}
	}
	return why
}

func isHalfResolved(call *Change) bool {
	return call.Before != nil && call.After != nil && isResolved(call.Before) != isResolved(call.After)
}

func isResolved(call *eval.Instance) bool {
	return call.Tree.Declares(call.Object).Child().Module != nil
}

func without(these, others []eval.Source) []eval.Source {
	known := map[string]bool{}
	for _, s := range others {
		known[s.Identity] = true
	}
	return slices.DeleteFunc(slices.Clone(these), func(s eval.Source) bool { return known[s.Identity] })
}

// whySource names a source. One that is new in the head is put down to what makes it so.
func (p *planner) whySource(s eval.Source, isNew bool) explanation {
	in := s.Attribute.Instance
	if in == nil {
		isRenewed := slices.ContainsFunc(s.Unknowns, func(u unknowns.Unknown) bool { return u.Renewed })
		return explanation{s.Unknowns, isNew && s.Detached && !isRenewed}
	}
	var c *Change
	if isNew {
		c = p.decide(in).change
	}
	switch {
	case in.Object.Call != nil && c != nil && c.Action != Move:
		return explanation{p.explain(c), true}
	case in.Object.Call != nil:
		return because(p.unresolvedModule(in, nil))
	case in.Object.Kind != addrs.Resource && isNew:
		return p.whyRead(in)
	case in.Object.Kind != addrs.Resource:
		return because(p.declaredBy(unknowns.Data, in))
	case c != nil && !c.Certain && c.Action != Move:
		return explanation{p.explain(c), true}
	}
	u := p.computed(in)
	isUpdated := c != nil && c.Action == Update
	if isUpdated {
		u.Summary = text.Sentencef("The update of %s may change what its provider sets", u.Name)
	} else if c != nil && c.Action != Move {
		u.Summary = text.Sentencef("%s is made anew, so what its provider sets is known only after the apply", u.Name)
		u.Renewed = true
	}
	return explanation{[]unknowns.Unknown{u}, isUpdated}
}

// whyRead explains a data source whose result is not that of the base.
func (p *planner) whyRead(in *eval.Instance) explanation {
	why, known := p.reads[in]
	if known {
		return why
	}
	p.reads[in] = explanation{}
	for _, s := range p.sources(cty.ObjectVal(in.Arguments())) {
		read := s.Attribute.Instance
		if read != nil && read.Object.Kind == addrs.Resource && p.Stays(s.Attribute) {
			continue
		}
		if upstream := p.whySource(s, true); upstream.follows {
			why.add(upstream)
		}
	}
	if !why.follows {
		why = p.whyDeferred(in)
	}
	if len(why.unknowns) == 0 {
		u := p.declaredBy(unknowns.Data, in)
		if len(p.opens(in)) > 0 {
			u.Summary = text.Sentencef("%s may open a file that is edited", u.Name)
		} else if p.readLater(in) {
			u.Summary = text.Sentencef("%s is read anew, as something that it reads or checks changes", u.Name)
		}
		why = because(u)
	}
	p.reads[in] = why
	return why
}

// whyDeferred names the depends_on for which data sources are read only during the apply.
func (p *planner) whyDeferred(in *eval.Instance) explanation {
	for d := in.Tree.Declares(in.Object); d.Tree != nil; d = d.Caller() {
		for _, meta := range d.Meta {
			if meta.Role != config.DependsOn {
				continue
			}
			entries := referencesIn(d.Tree, meta.Body, true)
			i := slices.IndexFunc(entries, p.holdsUp)
			if i < 0 {
				continue
			}
			if upstream := p.whyItMayChange(entries[i]); upstream.follows {
				return upstream
			}
			what := "%s is"
			if in.Object.Call != nil {
				what = "The data sources in %s are"
			}
			return because(unknowns.Unknown{
				Kind: unknowns.Data, Name: in.Object.String(), Range: meta.Body.Attrs[0].Range,
				Summary: text.Sentencef(what+" read only during the apply, as the %s of %s names %s, which changes", in.Object.Name, "depends_on", d.Name, entries[i].Name),
				Remedy:  text.Sentencef("Pass in the attribute that it waits for, and drop the %s.", "depends_on"),
			})
		}
	}
	return explanation{}
}

// whyItMayChange explains a resource or an unresolved module, none of whose instances is certain to change.
func (p *planner) whyItMayChange(d config.Declaration) (why explanation) {
	if !d.IsLeaf() {
		return why
	}
	for _, in := range p.Head.InstancesOf(d.Tree, d.Object) {
		switch c := p.decide(in).change; {
		case c == nil || c.Action == Move:
		case c.Certain && d.Call == nil:
			return explanation{}
		default:
			why.add(explanation{p.explain(c), true})
		}
	}
	return why
}

// declaredBy returns an unknown that is named and placed by an instance's block.
func (p *planner) declaredBy(kind unknowns.Kind, in *eval.Instance) unknowns.Unknown {
	return unknowns.Unknown{Kind: kind, Name: in.Object.String(), Range: in.Object.Range, InBase: in.Tree.Root() != p.headTree}
}

func (p *planner) computed(in *eval.Instance) unknowns.Unknown {
	u := p.declaredBy(unknowns.Computed, in)
	u.Summary = text.Sentencef("What its provider sets in %s is not known", u.Name)
	return u
}

// unresolvedModule names a call. Its change is nil where it has none.
func (p *planner) unresolvedModule(in *eval.Instance, c *Change) unknowns.Unknown {
	u := p.declaredBy(unknowns.Module, in)
	switch {
	case c == nil:
	case isHalfResolved(c) && isResolved(in):
		u.Summary = text.Sentencef("In the base %s is not on disk, so it cannot be compared", u.Name)
		in = c.Before
	case c.Action == Create:
		u.Summary = text.Sentencef("%s is added, and is not on disk", u.Name)
	case c.Action == Delete:
		u.Summary = text.Sentencef("%s is removed with all that is in it, and is not on disk", u.Name)
	default:
		u.Summary = text.Sentencef("%s changes, and is not on disk", u.Name)
	}
	if source, _ := config.String(in.Object.Call.Source); config.IsLocal(source) {
		u.Remedy = text.Sentencef("If it is in a submodule, run %s.", "git submodule update --init")
	}
	return u
}

// providerRule names what a provider decides by rules that the facts lack.
func (p *planner) providerRule(in *eval.Instance) unknowns.Unknown {
	source := in.Tree.Module.ProviderSource(in.Object.Provider)
	if in.Schema() == nil {
		return unknowns.Unknown{
			Kind: unknowns.Provider, Name: source + " facts",
			Summary: text.Sentencef("refgraph has no facts about %s, so an update may be a replacement", source),
			Remedy:  text.Sentencef("Run %s.", "refgraph providers learn"),
		}
	}
	return unknowns.Unknown{
		Kind: unknowns.Provider, Name: source + " rules",
		Summary: text.Sentencef("%s decides by rules or files that only a real plan applies", source),
	}
}

// providerChange names a configuration that differs, unless that only follows from something else.
func (p *planner) providerChange(in *eval.Instance, arguments []Argument) explanation {
	why := p.whyUpdate(&Change{Address: in.Addr, Action: Update, After: in, Arguments: arguments})
	if why.follows {
		return explanation{unknowns.Distinct(why.unknowns), true}
	}
	u := p.declaredBy(unknowns.Provider, in)
	u.Summary = text.Sentencef("%s is configured differently, which may change any of its resources", u.Name)
	return because(u)
}

// detach is [eval.Detach] for an output of the head. Its readers get the unknowns that this root knows it by.
func (p *planner) detach(before, after cty.Value) cty.Value {
	old := sync.OnceValue(func() []eval.Source { return p.sources(before) })
	return eval.DetachAs(after, func(part cty.Value) []unknowns.Unknown {
		sources := p.sources(part)
		if len(without(sources, old())) == 0 {
			return unknowns.Distinct(p.between(sources, sources).unknowns)
		}
		return unknowns.Distinct(p.between(old(), sources).unknowns)
	})
}
