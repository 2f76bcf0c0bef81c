package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/text"
)

// basisOf returns the zero basis for what is no managed resource.
func (c *checker) basisOf(d config.Declaration) providers.Basis {
	if d.Kind != addrs.Resource {
		return providers.Basis{}
	}
	return c.facts.Basis(d.Tree.Module.ProviderSource(d.Provider), d.Type)
}

// checkNames finds the arguments that a provider lacks or requires. Terraform checks
// those of every block, whether or not it has instances.
func (c *checker) checkNames(t *config.Tree, only eval.Filter) {
	for _, o := range t.Module.Objects {
		if !only.Takes(t, o) {
			continue
		}
		if o.Call != nil && t.Children[o.Name.Name].Module != nil {
			c.checkNames(t.Children[o.Name.Name], only)
		}
		if o.Kind != addrs.Resource && o.Kind != addrs.Data || t.Module.IsAfterSyntaxError(o) {
			continue
		}
		n := nameCheck{checker: c, site: site{config.Declaration{Tree: t, Object: o}, c.ev.Assumed == nil}}
		names := t.Module.SchemaOf(o, c.ev.Schemas)
		if basis := c.basisOf(n.Declaration); names == nil && basis.Match >= providers.SameMajor {
			names = c.facts.Resource(t.Module.ProviderSource(o.Provider), o.Type)
			n.isLater = basis.Later
		}
		n.body(o.Args, names, o.Range)
	}
}

// A nameCheck is at one body of a resource.
type nameCheck struct {
	*checker
	site
	isLater   bool
	path      addrs.Path // of names
	inDynamic bool
}

func (n nameCheck) body(body config.Body, names *schema.Block, header hcl.Range) {
	if names == nil {
		return
	}
	for _, a := range body.Attrs {
		if field := names.Field(a.Name); field == nil {
			n.lacks(a.Name, a.Range, names)
		} else if field.IsBlock && a.AsBlocks == nil {
			n.report(a.Name, a.Range, "%s sets %s with =, though it is a block", "")
		}
	}
	for _, b := range body.Blocks {
		field := names.Field(b.Type)
		switch {
		case b.Type == "dynamic": // malformed, which is an error of its own
		case field == nil:
			n.lacks(b.Type, b.Range, names)
		case field.IsBlock:
			inner := n
			inner.path = n.path.Join(addrs.Name(b.Type))
			inner.inDynamic = n.inDynamic || b.Dynamic != nil
			inner.body(b.Body, field.Block, b.Range)
		case !field.AsBlocks:
			n.report(b.Type, b.Range, "%s has %s as a block, though it is set with =", "")
		}
	}
	for _, name := range requiredIn(names) {
		if body.Attr(name) == nil && len(body.BlocksOf(name)) == 0 && !n.Tree.Module.MayHide(name) {
			n.report(name, header, "%s lacks %s, which its provider requires", "")
		}
	}
}

func requiredIn(names *schema.Block) (required []string) {
	for name, field := range names.Fields {
		if field.Required {
			required = append(required, name)
		}
	}
	slices.Sort(required)
	return required
}

func (n nameCheck) lacks(name string, at hcl.Range, names *schema.Block) {
	arguments := slices.DeleteFunc(slices.Sorted(maps.Keys(names.Fields)), func(name string) bool { return !names.Fields[name].Argument })
	n.report(name, at, "%s sets %s, which its provider lacks", text.DidYouMean(name, arguments))
}

func (n nameCheck) report(name string, at hcl.Range, summary, detail string) {
	path := dotted(n.path.Join(addrs.Name(name)))
	if n.inDynamic {
		n.exists = slices.ContainsFunc(n.ev.InstancesOf(n.Tree, n.Object), func(in *eval.Instance) bool {
			return in.Certain && hasBlock(cty.ObjectVal(in.Arguments()), n.path)
		})
	}
	f := n.add(n.site, summary+path, at, summary, path)
	f.Detail = strings.TrimSpace(detail)
	f.ofValues = n.inDynamic
	if n.isLater {
		f.doubt = doubtOfVersion
	}
}

// hasBlock reports whether some block is sure to lie at a path of names.
func hasBlock(v cty.Value, path addrs.Path) bool {
	if isSequence(v) {
		return slices.ContainsFunc(elementsOf(v), func(block cty.Value) bool { return hasBlock(block, path) })
	}
	if len(path) == 0 || !isMapping(v) {
		return isMapping(v)
	}
	name, _ := path[0].(addrs.Name)
	return hasBlock(valueIn(membersOf(v), string(name)), path[1:])
}

// checkArguments finds those that fail, and those whose values the provider refuses.
func (c *checker) checkArguments(s site, in *eval.Instance) {
	basis := c.basisOf(s.Declaration)
	for w := range in.Written() {
		s.exists = in.Certain && w.Certain
		if eval.Rejection(w.Value) != nil {
			c.checkValue(s, "."+dotted(w.Path), w.Value, w.Expr.Range())
		}
		if w.Field == nil || basis.Match < providers.SameMajor {
			continue
		}
		if how, detail := refusal(w.Field, w.Value); how != "" {
			f := c.add(s, dotted(w.Path)+" "+how, w.Expr.Range(), "%s.%s %s", dotted(w.Path), how)
			f.Detail = detail
			if basis.Later {
				f.doubt = doubtOfVersion
			}
		}
	}
}

// refusal says how a provider refuses an argument's value, or returns "".
func refusal(field *schema.Field, v cty.Value) (how, detail string) {
	switch {
	case v.IsNull() && field.Required:
		return "is null, though its provider requires it", ""
	case isPresent(v) && !field.Argument:
		return "is set, though only its provider may set it", ""
	case len(field.Choices)+field.MinLength+field.MaxLength == 0:
		return "", ""
	}
	values := []cty.Value{v}
	if isSequence(v) {
		values = elementsOf(v)
	}
	switch {
	case slices.ContainsFunc(values, field.RefusesChoice):
		return "is none of its provider's choices", "They are " + text.Some(field.Choices, 12, ", ") + "."
	case !slices.ContainsFunc(values, field.RefusesLength):
		return "", ""
	case field.MaxLength == 0:
		return "is too short", fmt.Sprintf("Its provider needs at least %d characters.", field.MinLength)
	}
	return "has a length that its provider refuses", fmt.Sprintf("It allows %d to %d characters.", field.MinLength, field.MaxLength)
}
