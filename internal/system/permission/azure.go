package permission

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
)

// azure reads principals, role definitions and scopes.
type azure struct{ scopes }

func newAzure(r *reader) *azure {
	a := &azure{newScopes(r, "azurerm")}
	a.around = a.groupOf
	return a
}

// ownSubscription is the name of the one that the provider works in.
const ownSubscription = "subscription"

// groupOf returns the resource group and the subscription that a thing lies in.
func (a *azure) groupOf(it *system.Thing) []*pattern {
	if naming := namingOf(it.TypeName); naming != nil && naming.IsScope || !strings.HasPrefix(it.TypeName, "azurerm_") {
		return nil
	}
	around := []*pattern{{name: ownSubscription}}
	for _, v := range valuesOf(it, "resource_group_name") {
		around = append(around, a.called("resourcegroups/"+a.spell(v), v).pattern)
	}
	return around
}

// scopeID matches the id of a subscription, a resource group or a management group, and what lies below.
var scopeID = regexp.MustCompile(`(?i)^(?:/subscriptions/([^/]+)(?:/(resourcegroups/[^/]+))?|/providers/microsoft.management/(managementgroups/[^/]+))(/.*)?$`)

func (a *azure) resources(it *system.Thing, argument, types string, v cty.Value) []named {
	parts := eval.Parts(v)
	if types != "" {
		if found := a.things(a.patternOf, it, argument, types, types, v); found != nil {
			return found
		}
	}
	if read := a.readWhole(v); a.is("subscription", read) && read.Addr.Kind == addrs.Data {
		id := slices.Concat(valuesOf(read, a.table.Parts["subscription"].Arguments["id"]), []cty.Value{cty.NilVal})[0]
		p := a.subscription(it, id, v)
		p.thing = read
		return []named{{pattern: p}}
	}
	if found := a.whose(it, argument, parts[:1]); found != nil {
		for i, n := range found {
			if len(parts) > 1 {
				found[i].pattern = n.at(text{part + literal(strings.ToLower(a.spell(eval.Join(parts[1:])))), showParts(v, parts[1:])})
			}
		}
		return found
	}
	return []named{a.byID(it, argument, v)}
}

// byID returns what an id names that is written out.
func (a *azure) byID(it *system.Thing, argument string, v cty.Value) named {
	spelt := a.spell(v)
	groups := scopeID.FindStringSubmatch(spelt)
	if groups == nil {
		return a.called(spelt, v)
	}
	if groups[3] != "" {
		n := a.called(groups[3], v)
		n.breadth = wholeService
		return n
	}
	id := cty.StringVal(groups[1])
	if rest := a.after(eval.Parts(v), len("/subscriptions/")); !isKnown(groups[1]) && len(rest) > 0 {
		id = rest[0]
	}
	subscription := a.subscription(it, id, v)
	// A subscription that is written out may be the provider's, unless that says otherwise.
	mayBeOwn := subscription.name == ownSubscription || len(allKnown(it.Setting("subscription_id"))) == 0
	group := a.called(groups[2], v)
	switch {
	case groups[2] == "" && groups[4] == "":
		return named{pattern: subscription}
	case groups[4] == "" && mayBeOwn && group.key != "":
		return group
	}
	if found := a.things(a.patternOf, it, argument, "id", "", v); len(found) == 1 && mayBeOwn && group.covers(found[0].pattern) && groups[4] != "" {
		if name := valuesOf(found[0].thing, "name"); len(name) == 1 && strings.EqualFold(a.spell(name[0]), lastSegment(spelt)) {
			return found[0]
		}
	}
	n := named{pattern: a.asWritten(literal(strings.ToLower(spelt)), v)}
	n.liesIn(subscription)
	if groups[4] != "" && mayBeOwn {
		n.liesIn(group.pattern)
	}
	return n
}

// subscription returns the pattern for one by its id, which is cty.NilVal for the provider's own.
func (a *azure) subscription(it *system.Thing, id, written cty.Value) *pattern {
	p := a.asWritten(ownSubscription, written)
	p.breadth = wholeService
	if id == cty.NilVal {
		return p
	}
	read := a.readWhole(id)
	isAsked := read != nil && read.Addr.Kind == addrs.Data && len(read.Instance.Arguments()) == 0
	if !isAsked && !slices.ContainsFunc(it.Setting("subscription_id"), func(own cty.Value) bool { return a.spell(own) == a.spell(id) }) {
		p.name = "subscriptions/" + literal(strings.ToLower(a.spell(id)))
	}
	return p
}

func (a *azure) principals(it *system.Thing, argument string, v cty.Value) []named {
	found := a.whose(it, argument, eval.Parts(v))
	if found == nil {
		return []named{{pattern: a.asWritten(literal(strings.ToLower(a.spell(v))), v)}}
	}
	// A cluster has identities for its parts beside its own.
	if read, _ := eval.ReadOf(v); len(read.Path) > 1 && read.Path[0] != addrs.Step(addrs.Name("identity")) {
		for i, n := range found {
			found[i].when = n.when.and(setting("as its "+strings.TrimPrefix(read.Path[0].String(), "."), false))
		}
	}
	return found
}

func (a *azure) actions(it *system.Thing, argument string, v cty.Value) []action {
	part := a.table.Parts["role"]
	found := a.things(a.patternOf, it, argument, part.On, part.On, v)
	if custom := a.customRoles(slices.Clone(found)); len(custom) > 0 {
		return a.definedBy(custom, a.actionOf)
	}
	if read := a.readWhole(v); a.is("role", read) {
		// A data source asks by the one or the other.
		v = slices.Concat(valuesOf(read, part.Arguments["name"]), valuesOf(read, part.Arguments["id"]), []cty.Value{v})[0]
	}
	name := a.text(v)
	for _, builtIn := range slices.Sorted(maps.Keys(a.table.Roles)) {
		if id := a.table.Roles[builtIn].ID; id != "" && strings.EqualFold(id, lastSegment(name.spelt)) {
			name.spelt = builtIn
			if !eval.Hidden(v) {
				name.shown = builtIn
			}
		}
	}
	return []action{{named: named{pattern: role(a.table, name)}}}
}

// actionOf keeps the actions of one list from covering those of another, or a role.
func (a *azure) actionOf(list string, v cty.Value) *pattern {
	spelt := strings.ToLower(a.spell(v))
	p := &pattern{name: list + ":" + spelt, shown: show(v)}
	if _, rest, _ := strings.Cut(spelt, "/"); spelt == "*" {
		p.breadth = everything
	} else if rest == "*" {
		p.breadth = wholeService
	}
	return p
}

func (a *azure) takesIn(r *rule, it *system.Thing) bool {
	action := r.action[0]
	isGeneral := action.breadth == everything || action.name == "reader" || strings.Contains(action.name, ":*") || !isKnown(action.name)
	isAround := r.to[0].breadth == narrow && !a.is("group", r.to[0].thing) && !strings.HasPrefix(r.to[0].name, "resourcegroups/")
	isForIt := sharesAWord(action.name, it.TypeName) || strings.HasPrefix(action.name, "acr") && sharesAWord("registry", it.TypeName)
	return (isGeneral || isAround || isForIt) && a.liesUnder(r, it)
}
