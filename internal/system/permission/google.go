package permission

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// google reads members, roles and the resources that they are bound on.
type google struct{ scopes }

func newGoogle(r *reader) *google {
	g := &google{newScopes(r, "google")}
	g.around = g.projectOf
	return g
}

// projectOf returns the project that a thing lies in, if it says.
func (g *google) projectOf(it *system.Thing) []*pattern {
	values := it.Values("project", system.AnyBlock)
	if len(values) != 1 || !strings.HasPrefix(it.TypeName, "google_") {
		return nil
	}
	if found := g.whose(it, "project", eval.Parts(values[0])); len(found) == 1 && found[0].breadth > narrow {
		return []*pattern{found[0].pattern}
	}
	return []*pattern{g.called("projects/"+strings.TrimPrefix(g.spell(values[0]), "projects/"), values[0]).pattern}
}

var (
	// binding matches the end of the types that bind members on the type that they start with.
	binding = regexp.MustCompile(`_iam_(member|binding|policy)$`)
	// ofTheBinding matches the arguments of those that do not name the resource, and whereItLies those that only help to.
	ofTheBinding = regexp.MustCompile(`^(role|members?|condition|policy_data|deletion_policy|timeouts)$`)
	whereItLies  = regexp.MustCompile(`^(project|location|region|zone)$`)
)

func (g *google) resources(it *system.Thing, argument, types string, v cty.Value) []named {
	if v == cty.NilVal {
		return g.boundBy(it)
	}
	if found := g.ofTypes(it, argument, strings.Split(types, ", "), v); found != nil {
		return found
	}
	return []named{g.written(it, strings.Split(types, ", "), v)}
}

// ofTypes returns the things that a value names, of the first of some types that has any.
func (g *google) ofTypes(it *system.Thing, argument string, types []string, v cty.Value) []named {
	for _, typ := range types {
		found := g.things(g.patternOf, it, argument, typ, typ, v)
		if v.IsKnown() && !strings.Contains(g.spell(v), "/") {
			found = slices.DeleteFunc(found, func(n named) bool { return g.liesElsewhere(it, n.thing) })
		}
		if len(found) == 1 && v.IsKnown() {
			found[0].when = g.existence(found[0].thing)
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// liesElsewhere reports whether a thing of the right name differs from a binding in what else both say of it.
func (g *google) liesElsewhere(it, other *system.Thing) bool {
	if !binding.MatchString(it.TypeName) {
		return false
	}
	return slices.ContainsFunc(it.Leaves, func(l system.Leaf) bool {
		ours, isKnown := system.Known(l.Value)
		theirs := allKnown(other.Values(l.Argument, system.AnyBlock))
		return isKnown && len(theirs) == 1 && !strings.EqualFold(lastSegment(ours), lastSegment(theirs[0]))
	})
}

func lastSegment(path string) string { return path[strings.LastIndex(path, "/")+1:] }

// written returns the pattern for a resource by its name, which may have the start of its type's template.
func (g *google) written(it *system.Thing, types []string, v cty.Value) named {
	spelt := g.spell(v)
	typ := types[max(0, slices.IndexFunc(types, func(typ string) bool { return startOf(typ) != "" && strings.HasPrefix(spelt, startOf(typ)) }))]
	naming := namingOf(typ)
	if naming == nil || naming.As == "" {
		n := g.called(typ+" "+spelt, v)
		n.liesIn(g.projectOf(it)...)
		return n
	}
	n := g.called(startOf(typ)+lastSegment(spelt), v)
	if n.key == "" && naming.IsScope {
		n.breadth = wholeService
		if v.IsKnown() && !eval.Hidden(v) {
			n.shown = startOf(typ) + lastSegment(n.shown)
		}
	}
	return n
}

// startOf returns the text with which the names of a type start.
func startOf(typ string) string {
	if naming := namingOf(typ); naming != nil {
		start, _, _ := strings.Cut(naming.As, "{")
		return start
	}
	return ""
}

// boundBy returns the resource that a member, a binding or a policy is for.
func (g *google) boundBy(it *system.Thing) (all []named) {
	types := []string{binding.ReplaceAllString(it.TypeName, "")}
	if naming := namingOf(types[0]); naming != nil {
		types = append(types, naming.Also...)
	}
	var naming, placing []string
	for _, argument := range slices.Sorted(maps.Keys(it.Instance.Arguments())) {
		if whereItLies.MatchString(argument) && !strings.HasSuffix(types[0], "_"+argument) {
			placing = append(placing, argument)
		} else if !ofTheBinding.MatchString(argument) {
			naming = append(naming, argument)
		}
	}
	if len(naming) == 1 && !slices.ContainsFunc(placing, func(argument string) bool { return argument != "project" }) {
		for _, v := range valuesOf(it, naming[0]) {
			for _, n := range g.resources(it, naming[0], strings.Join(types, ", "), v) {
				all = append(all, g.apart(it, named{n.pattern, n.when.and(g.provisos(it, naming[0], v)...)}, placing))
			}
		}
		return all
	}
	var names []cty.Value
	for _, argument := range naming {
		v := it.Instance.Arguments()[argument]
		if found := g.ofTypes(it, argument, types, v); found != nil {
			return found
		}
		names = append(names, cty.StringVal("/"), v)
	}
	if names == nil {
		names = []cty.Value{cty.NilVal, cty.StringVal(strings.TrimPrefix(types[0], "google_"))}
	}
	return []named{g.apart(it, g.written(it, types, eval.Join(names[1:])), placing)}
}

// apart tells a resource that is only named from those of its name in other projects and places.
func (g *google) apart(it *system.Thing, n named, placing []string) named {
	if n.thing != nil && !n.thing.IsModule() {
		return n
	}
	for _, argument := range placing {
		place := g.text(it.Instance.Arguments()[argument])
		n.when = n.when.and(&condition{key: argument + " " + place.spelt, label: "in " + argument + " " + place.shown})
	}
	return n
}

// kindsOfMember gives what starts a member, for the arguments that leave it out.
var kindsOfMember = map[string]string{"user_by_email": "user:", "group_by_email": "group:", "domain": "domain:"}

const serviceAccount = "serviceAccount:"

func (g *google) principals(it *system.Thing, argument string, v cty.Value) []named {
	parts := eval.Parts(v)
	if argument == "" {
		parts = g.after(parts, strings.Index(g.spell(v), ":")+1)
		v = withMarksOf(v, eval.Join(parts))
	}
	spelt := g.spell(v)
	everybody := every()
	everybody.shown = show(v)
	switch spelt {
	case "allUsers":
		return []named{{pattern: everybody}}
	case "allAuthenticatedUsers":
		return []named{{everybody, conditions{setting("with any Google account", false)}}}
	}
	if open := g.byOpenPool(v); open != nil {
		return open
	}
	if email, isAccount := strings.CutPrefix(spelt, serviceAccount); isAccount {
		parts = g.after(parts, len(serviceAccount))
		spelt = email
	} else if !strings.HasSuffix(spelt, ".gserviceaccount.com") {
		spelt = kindsOfMember[argument] + spelt
	}
	// A project or a folder has many agents, which only their addresses tell apart.
	if found := slices.DeleteFunc(g.whose(it, argument, parts), func(n named) bool { return n.breadth > narrow }); len(found) > 0 {
		return found
	}
	return []named{g.called(spelt, v)}
}

// byOpenPool returns anyone for all the identities of a pool that trusts a shared issuer with no condition.
func (g *google) byOpenPool(v cty.Value) (found []named) {
	member, isWhole := strings.CutSuffix(g.spell(v), "/*")
	if !isWhole || !strings.HasPrefix(member, "principalSet://") {
		return nil
	}
	part := g.table.Parts["pool's issuer"]
	for _, it := range g.ofType(part.On) {
		isOfPool := slices.ContainsFunc(valuesOf(it, part.Arguments["pool"]), func(id cty.Value) bool {
			return strings.HasSuffix(member, "/workloadIdentityPools/"+g.spell(id)) || slices.ContainsFunc(eval.Parts(v), func(piece cty.Value) bool {
				pool := g.readWhole(piece)
				return g.is("pool", pool) && g.spellAttribute(pool, part.Arguments["pool"]) == g.spell(id)
			})
		})
		for _, issuer := range slices.Sorted(maps.Keys(g.table.Issuers)) {
			open := g.judge(source{Thing: it}, tables.Selector{
				When:   map[string]string{part.Arguments["url"]: "https://" + issuer + ", https://" + issuer + "/"},
				Unless: map[string]string{part.Arguments["condition"]: "*"},
			})
			if isOfPool && open.picks {
				found = append(found, named{every(), open.doubts.and(setting("with a token from "+issuer, false)).and(g.existence(it)...)})
			}
		}
	}
	return found
}

func (g *google) actions(it *system.Thing, argument string, v cty.Value) []action {
	name := g.text(v)
	if before, _, isEntry := strings.Cut(name.spelt, ":"); argument == "" && isEntry && !eval.Hidden(v) {
		name = text{before, before}
	}
	if !strings.HasPrefix(name.spelt, "roles/") {
		custom := g.customRoles(append(g.whose(it, argument, eval.Parts(v)), g.called(name.spelt, v)))
		if len(custom) > 0 {
			return g.definedBy(custom, func(_ string, v cty.Value) *pattern {
				return &pattern{name: literal(strings.ToLower(g.spell(v))), shown: show(v)}
			})
		}
	}
	return []action{{named: named{pattern: role(g.table, name)}}}
}

func (g *google) takesIn(r *rule, it *system.Thing) bool {
	action := r.action[0]
	service, _, isOfService := strings.Cut(strings.TrimPrefix(action.name, "roles/"), ".")
	isNamed := !strings.HasPrefix(action.name, "projects/") && !strings.HasPrefix(action.name, "organizations/") && isKnown(action.name)
	mayBeForIt := !isOfService || !isNamed || action.breadth == everything || sharesAWord(service, it.TypeName) || strings.Contains(it.TypeName, service)
	if service == "iam" {
		mayBeForIt = mayBeForIt || tables.Matches(g.table.Identities, it.TypeName)
	}
	return mayBeForIt && g.liesUnder(r, it)
}
