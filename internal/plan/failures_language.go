package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan/providers"
)

// A checker finds the failures of one evaluation.
type checker struct {
	ev    *eval.Evaluator
	facts *providers.Facts
	// isLate is nil where the configuration counts as applied.
	isLate func(eval.Attribute) bool

	found []*failure
	byID  map[string]*failure
}

// findFailures returns one for each object and cause, however many instances have it. The evaluator may be nil.
func findFailures(ev *eval.Evaluator, input Input, only eval.Filter, isLate func(eval.Attribute) bool) []*failure {
	if ev == nil {
		return nil
	}
	c := &checker{ev: ev, facts: input.Facts, isLate: isLate, byID: map[string]*failure{}}
	c.checkNames(input.Tree, only)
	for _, s := range ev.Scopes(only) {
		for _, o := range s.Tree().Module.Objects {
			if only.Takes(s.Tree(), o) {
				c.checkObject(s, o)
			}
		}
	}
	return c.found
}

// A site is an object in one instance of its module, or one of its own instances.
type site struct {
	config.Declaration
	exists bool // whatever the unknowns are
}

func (s site) address() addrs.Object { return s.In(s.Tree.Addr) }

// add records a failure that follows from values. Its summary gets the object's address as its first operand.
func (c *checker) add(s site, what string, at hcl.Range, summary string, args ...any) *failure {
	f := &failure{object: s.address(), what: what, ofValues: true}
	f.Diagnostic = config.Errorf(PlanFails, at, summary, append([]any{f.object}, args...)...)
	if s.Kind == addrs.Check || s.InCheck != "" {
		f.Code = CheckFails
		f.Warning = true
	}
	if !s.exists {
		f.doubt = doubtOfExistence
	}
	switch earlier := c.byID[f.id()]; {
	case earlier == nil:
		c.byID[f.id()] = f
		c.found = append(c.found, f)
	case earlier.doubt != "" && f.doubt == "":
		*earlier = *f
		return earlier
	}
	return f
}

func (c *checker) checkObject(s *eval.Scope, o *config.Object) {
	at := site{config.Declaration{Tree: s.Tree(), Object: o}, s.Certain()}
	if o.Expansion() != nil {
		c.checkExpansion(at, s.Instances(o))
	}
	switch o.Kind {
	case addrs.Variable:
		c.checkVariable(at, s)
		c.checkConditions(at, s.Evaluate, nil)
	case addrs.Local, addrs.Output:
		if o.Value != nil {
			c.checkValue(at, "", s.Value(o), o.Value.Range())
		}
		c.checkConditions(at, s.Evaluate, nil)
		if o.Kind == addrs.Output && s.Parent() == nil && !o.Sensitive {
			c.checkSensitivity(at, c.ev.Output(o))
		}
	case addrs.Check:
		c.checkConditions(at, s.Evaluate, nil)
	case addrs.Resource, addrs.Data, addrs.Ephemeral:
		for _, in := range s.InstancesOf(o) {
			at.exists = in.Certain
			c.checkArguments(at, in)
			c.checkConditions(at, in.Evaluate, in.EvaluateWithSelf)
		}
	case addrs.ModuleCall, addrs.Provider:
		// The variables of a module that is resolved stand for its arguments. A provider that nothing uses is not configured.
		if o.Call != nil && s.Tree().Children[o.Name.Name].Module == nil || o.Call == nil && isConfigured(at.Declaration) {
			for _, in := range s.InstancesOf(o) {
				at.exists = in.Certain
				c.checkArguments(at, in)
			}
		}
	}
}

func isConfigured(provider config.Declaration) bool {
	for t := range provider.Tree.Resolved() {
		for _, o := range t.Module.OfKind(addrs.Resource) {
			if _, block := t.ResolveProvider(o.Provider); block == provider.Object {
				return true
			}
		}
	}
	return false
}

// checkValue reports an expression that fails by itself, somewhere in the given places.
func (c *checker) checkValue(s site, part string, v cty.Value, within ...hcl.Range) {
	f := eval.Rejection(v)
	if f == nil || !slices.ContainsFunc(within, f.Range.Overlaps) || namesMissingOutput(s.Tree, f.Range) {
		return
	}
	c.add(s, part+": "+f.Reason, f.Range, "%s%s cannot be evaluated", part).Detail = "It fails because " + f.Reason + "."
}

// namesMissingOutput reports whether a place reads an output that a module lacks, which is an error of its own.
func namesMissingOutput(t *config.Tree, at hcl.Range) bool {
	for ; t != nil; t = t.Parent {
		for _, o := range t.Module.Objects {
			if o.Range.Filename == at.Filename && slices.ContainsFunc(t.Module.Uses(o), func(u config.Use) bool { return u.Range.Overlaps(at) && lacksOutput(t, u) }) {
				return true
			}
		}
	}
	return false
}

func lacksOutput(t *config.Tree, u config.Use) bool {
	call := t.Module.Lookup(u.Name)
	if call == nil || call.Call == nil || u.Guarded || u.Output(call) == "" {
		return false
	}
	return t.Children[u.Name.Name].Module.Lookup(config.Name{Kind: addrs.Output, Name: u.Output(call)}) == nil
}

func (c *checker) checkVariable(at site, s *eval.Scope) {
	o := at.Object
	if s.IsGivenFromOutside(o) {
		return // that is checked as it is read
	}
	v, given := s.Value(o), s.Source(o)
	if given == nil {
		c.checkValue(at, "", v, o.Range)
		return
	}
	c.checkValue(at, "", v, given.Range())
	if f := eval.Rejection(v); f != nil && f.Range == o.Range {
		c.add(at, "type", given.Range(), "%s is given a value of the wrong type")
	} else if v.IsNull() && !o.Variable.Nullable && o.Variable.Default == nil {
		c.add(at, "null", given.Range(), "%s is given null, and is not nullable")
	}
}

func (c *checker) checkExpansion(s site, instances *eval.Instances) {
	e := s.Expansion()
	name := "enabled"
	if s.Count != nil {
		name = "count"
	} else if s.ForEach != nil {
		name = "for_each"
	}
	c.checkValue(s, "."+name, instances.Value(), e.Range())
	if c.isLate != nil && instances.KnownAfterApply(c.isLate) {
		c.add(s, "late keys", e.Range(), "%s.%s is known only after apply", name).Detail = "Make it of values that a plan knows, or first apply what it reads."
	}
}

// checkConditions evaluates postconditions with withSelf.
func (c *checker) checkConditions(s site, evaluate, withSelf func(config.Expr) cty.Value) {
	for _, meta := range s.Meta {
		if meta.Role != config.Precondition && meta.Role != config.Postcondition {
			continue
		}
		block := meta.Body.Blocks[0]
		e := block.Body.Expr("condition")
		if e == nil || meta.Role == config.Postcondition && withSelf == nil {
			continue
		}
		value := evaluate
		if meta.Role == config.Postcondition {
			value = withSelf
		}
		v := value(e)
		c.checkValue(s, meta.Path.String(), v, e.Range())
		plain, _ := v.Unmark()
		if met, err := convert.Convert(plain, cty.Bool); err != nil || !met.RawEquals(cty.False) {
			continue
		}
		// Only a literal message is sure to hold no value.
		message, _ := config.String(block.Body.Expr("error_message"))
		f := c.add(s, block.Type+": "+message, e.Range(), "%s does not meet its %s", strings.Replace(block.Type, "assert", "assertion", 1))
		if message != "" {
			f.Detail = fmt.Sprintf("It says: %q.", strings.Join(strings.Fields(message), " "))
		}
	}
}

func (c *checker) checkSensitivity(s site, v cty.Value) {
	if may, surely := eval.Sensitivity(v); may {
		f := c.add(s, "sensitive", s.Range, "%s holds a sensitive value, and is not marked")
		f.Detail = "Add `sensitive = true` to it."
		if !surely {
			f.doubt = doubtOfValues
		}
	}
}

// isLate reports whether a real plan is sure not to know an attribute.
func (p *planner) isLate(a eval.Attribute) bool {
	in := a.Instance
	if in.Object.Kind != addrs.Data {
		// A provider may plan objects in part, as it does a certificate's validation records.
		holdsObjects := a.Field != nil && a.Field.Block != nil
		return !holdsObjects && p.KnownAfterApply(a)
	}
	name, _ := a.Path[0].(addrs.Name)
	isConfigured := in.Object.Args.Attr(string(name)) != nil || len(in.Object.Args.BlocksOf(string(name))) > 0
	return !isConfigured && p.isSurelyDeferred(in)
}

// orphans returns the resources that are destroyed once their provider configuration has gone.
func (p *planner) orphans() []*failure {
	c := &checker{byID: map[string]*failure{}}
	for _, change := range p.Changes {
		if change.Action != Delete || change.Reason != NoResource {
			continue
		}
		old := change.Before
		holder, provider := old.Tree.ResolveProvider(old.Object.Provider)
		if provider == nil || p.keepsProvider(holder, provider) {
			continue
		}
		s := site{config.Declaration{Tree: holder, Object: provider}, change.Certain}
		f := c.add(s, "orphans", hcl.Range{}, "%s is removed while %s still needs it", change.Address.Unkeyed())
		f.Detail = "Keep the provider's configuration until a plan has destroyed its resources."
		f.ofValues = false
	}
	return c.found
}

// keepsProvider reports whether the head may have a configuration at the address of one of the base.
func (p *planner) keepsProvider(holder *config.Tree, provider *config.Object) bool {
	_, alias, _ := strings.Cut(provider.Name.Name, ".")
	if holder.Parent == nil && alias == "" {
		return true // a root always has a default one
	}
	address := provider.In(holder.Addr)
	if unresolved(p.headTree, holder.Addr) || hides(p.headTree, nil, address) {
		return true
	}
	t := p.headTree.Descend(holder.Addr)
	return t != nil && (t.Module.MayHide("provider") || slices.ContainsFunc(t.Module.OfKind(addrs.Provider), func(o *config.Object) bool {
		_, itsAlias, _ := strings.Cut(o.Name.Name, ".")
		return itsAlias == alias && t.Module.ProviderSource(o.Name.Name) == holder.Module.ProviderSource(provider.Name.Name)
	}))
}
