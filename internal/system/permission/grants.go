package permission

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/plan/policy"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// readGrants reads the resources whose arguments name who may do what.
func (r *reader) readGrants(table *tables.Permissions) {
	for _, g := range table.Grants {
		for _, it := range r.ofType(g.On) {
			var targets []named
			for _, s := range r.sourcesOf(g, it) {
				v := r.judge(s, g.Selector)
				if !v.picks {
					continue
				}
				if targets == nil {
					targets = r.holders(it, g.To)
				}
				for _, to := range targets {
					r.readGrant(g, s, named{to.pattern, to.when.and(v.doubts...)})
				}
			}
		}
	}
}

// sourcesOf returns the blocks that are each a grant, or the resource itself.
func (r *reader) sourcesOf(g *tables.Grant, it *system.Thing) (sources []source) {
	if g.Each == "" {
		return []source{{Thing: it}}
	}
	blocks := valuesOf(it, g.Each)
	if g.Document != "" {
		for _, document := range valuesOf(it, g.Document) {
			blocks = append(blocks, r.blocksOfDocument(it, document, g.Each)...)
		}
	}
	for _, block := range blocks {
		sources = append(sources, source{it, block})
	}
	return sources
}

// blocksOfDocument returns the elements of a list in some JSON, or the blocks that a data source makes it of.
func (r *reader) blocksOfDocument(it *system.Thing, document cty.Value, list string) []cty.Value {
	if part := tables.PermissionsOf(it.TypeName).Parts["document"]; part != nil {
		if maker := r.readWhole(document); maker != nil && tables.Matches(part.On, maker.TypeName) && !maker.IsManaged() {
			return valuesIn(withMarksOf(document, maker.Instance.Arguments()[part.Arguments["blocks"]]), "")
		}
	}
	if decoded := policy.Decode(document); decoded.IsKnown() {
		return valuesIn(decoded, list)
	}
	return []cty.Value{document}
}

// holders returns what some arguments name, each of some types.
func (r *reader) holders(it *system.Thing, arguments map[string]string) (found []named) {
	c := r.cloudOf(it)
	if len(arguments) == 0 {
		return c.resources(it, "", "", cty.NilVal)
	}
	for _, argument := range slices.Sorted(maps.Keys(arguments)) {
		if argument == string(tables.Self) {
			found = append(found, named{pattern: c.patternOf(it)})
		}
		for _, v := range (source{Thing: it}).set(argument) {
			for _, n := range c.resources(it, argument, arguments[argument], v) {
				found = append(found, named{n.pattern, n.when.and(r.provisos(it, argument, v)...)})
			}
		}
	}
	return found
}

func (r *reader) readGrant(g *tables.Grant, s source, to named) {
	it, c := s.Thing, r.cloudOf(s.Thing)
	if s.block != cty.NilVal && !s.block.IsKnown() {
		r.noteUnread(to.pattern, it, cmp.Or(g.Document, g.Each), s.block, true)
		return
	}
	when := to.when.and(r.existence(it)...)
	for _, argument := range slices.Sorted(maps.Keys(g.If)) {
		if values := s.set(argument); len(values) > 0 {
			when = when.and(c.condition(it, argument, g.If[argument], values))
		}
	}
	places := []*pattern{to.pattern}
	if paths := r.fill(s, g.Below); g.Below != "" && len(paths) > 0 {
		places = nil
		for _, path := range paths {
			places = append(places, to.at(text{part + literal(path.spelt), path.shown}))
		}
	}
	actions := r.actionsOf(g, s, to.pattern)
	if len(actions) == 0 {
		return
	}
	for _, from := range r.principalsOf(g, s, to.pattern) {
		for _, a := range actions {
			for _, place := range places {
				r.grantOn(it.TypeName, &rule{
					box:    box{set{from.pattern}, set{a.pattern}, set{place}, when.and(from.when...).and(a.when...)},
					except: a.except,
					via:    append([]*system.Thing{it}, a.via...),
				})
			}
		}
	}
}

func (r *reader) principalsOf(g *tables.Grant, s source, to *pattern) (all []named) {
	if len(g.From) == 0 {
		return []named{{pattern: every()}}
	}
	for _, argument := range g.From {
		for _, v := range s.set(argument) {
			for _, n := range r.cloudOf(s.Thing).principals(s.Thing, argument, v) {
				r.noteIfUnknown(to, s.Thing, argument, v, n.pattern)
				all = append(all, named{n.pattern, n.when.and(r.provisos(s.Thing, argument, v)...)})
			}
		}
	}
	return all
}

func (r *reader) actionsOf(g *tables.Grant, s source, to *pattern) (all []action) {
	c := r.cloudOf(s.Thing)
	for _, fixed := range g.Gives {
		all = append(all, c.actions(s.Thing, "", cty.StringVal(fixed))...)
	}
	for _, argument := range g.Allows {
		for _, v := range s.set(argument) {
			if !v.IsKnown() && len(eval.Parts(v)) == 1 && len(r.existence(s.Thing)) > 0 && !r.isCustomRole(v) {
				// Neither what it allows nor whether it exists is known, so an entry would say nothing.
				r.noteUnread(to, s.Thing, argument, v, true)
				continue
			}
			for _, a := range c.actions(s.Thing, argument, v) {
				if len(a.via) == 0 {
					r.noteIfUnknown(to, s.Thing, argument, v, a.pattern)
				}
				a.when = a.when.and(r.provisos(s.Thing, argument, v)...)
				all = append(all, a)
			}
		}
	}
	return all
}

// isCustomRole reports whether a value is an attribute of something that defines a role or a policy.
func (r *reader) isCustomRole(v cty.Value) bool {
	reads, isPicked := eval.Picks(v)
	return isPicked && tables.Entry(tables.PermissionsOf(reads[0].Instance.Addr.Type).Definitions, reads[0].Instance.Addr.Type) != nil
}

// byPolicy is the kind of grant, for a gate, that a resource's own policy makes.
const byPolicy = "policy"

// grantOn adds a grant that a resource makes, or what its gates leave of one to everybody.
func (r *reader) grantOn(kindOfGrant string, grant *rule) {
	if !grant.isFromAnyone() || r.passesGates(kindOfGrant, grant) {
		r.grants = append(r.grants, grant)
	}
}

// passesGates narrows a grant as the settings of its resource do, and reports whether any of it is left.
func (r *reader) passesGates(kindOfGrant string, grant *rule) bool {
	it := grant.to[0].thing
	if it == nil || !it.IsManaged() {
		return true
	}
	for _, gate := range tables.PermissionsOf(it.TypeName).Gates {
		if !tables.Matches(gate.On, it.TypeName) || gate.For != "" && !tables.Matches(gate.For, kindOfGrant) {
			continue
		}
		v := r.judge(source{Thing: it}, gate.Selector)
		grant.via = slices.Concat(grant.via, v.via)
		switch {
		case !v.picks, gate.Through != "" && grant.when.tie():
		case len(v.doubts) > 0:
			grant.when = grant.when.and(v.doubts...)
		case gate.Only != "":
			grant.when = grant.when.and(setting("only "+gate.Only, true))
		case gate.Through != "":
			grant.when = grant.when.and(setting("through "+gate.Through, false))
		default:
			r.noteAssumption(gate, grant)
			return false
		}
	}
	return true
}

// noteAssumption names what a gate takes for granted in ending a grant, if anything.
func (r *reader) noteAssumption(gate *tables.Gate, grant *rule) {
	if gate.Assumes == "" {
		return
	}
	to := grant.to[0]
	u := unknownAbout(to.thing, unknowns.State, gate.Assumes, "Declare its access block, to say which is meant.")
	r.unread = append(r.unread, &unread{holder: "assumed " + to.id(), spelt: grant.action[0].name + " " + to.below, unknowns: []system.Unknown{u}})
}

// setting returns a condition that is no more than its words.
func setting(words string, ties bool) *condition {
	return &condition{key: words, label: words, ties: ties}
}

// readRunners finds what runs as each identity.
func (r *reader) readRunners() {
	standsIn := map[*system.Thing]bool{}
	for _, typ := range slices.Sorted(maps.Keys(r.byType)) {
		table := tables.PermissionsOf(typ)
		for _, path := range tables.Entry(table.RunsAs, typ) {
			for _, it := range r.byType[typ] {
				standsIn[it] = tables.Matches(table.StandsIn, typ)
				r.identities[it] = append(r.identities[it], r.identitiesAt(it, path)...)
			}
		}
	}
	for _, it := range r.system.Resources {
		for _, identity := range r.identities[it] {
			if all := r.runners[identity.id()]; len(all) == 0 || all[len(all)-1] != it {
				r.runners[identity.id()] = append(all, it)
			}
		}
	}
	for id, all := range r.runners {
		if running := slices.DeleteFunc(slices.Clone(all), func(it *system.Thing) bool { return standsIn[it] }); len(running) > 0 {
			r.runners[id] = running
		}
	}
}

// identitiesAt returns those that the last step of a path names.
func (r *reader) identitiesAt(it *system.Thing, path tables.Path) (found []*pattern) {
	cut := strings.LastIndex(string(path), " ")
	argument := string(path[cut+1:])
	for _, e := range it.Follow(system.AnyBlock, path[:max(cut, 0)]) {
		for _, v := range (source{Thing: e.To}).set(argument) {
			if c := r.cloudOf(e.To); c != nil {
				for _, n := range c.resources(e.To, argument, tables.PermissionsOf(e.To.TypeName).Identities, v) {
					found = append(found, n.pattern)
				}
				continue
			}
			// A cluster's own account may run as an identity of any cloud.
			for _, prefix := range slices.Sorted(maps.Keys(r.clouds)) {
				for _, n := range r.clouds[prefix].resources(e.To, argument, tables.PermissionsOf(prefix).Identities, v) {
					found = append(found, n.pattern)
				}
			}
		}
	}
	return found
}
