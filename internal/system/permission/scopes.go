package permission

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// scopes is what Google Cloud and Azure share: a role is granted on a resource, and holds for all that lies in it.
type scopes struct {
	*reader
	table *tables.Permissions
	// around returns what a thing lies in, beside what its entry in the table says.
	around func(it *system.Thing) []*pattern

	patterns map[*system.Thing]*pattern
	byName   map[string][]*system.Thing
}

func newScopes(r *reader, prefix string) scopes {
	return scopes{reader: r, table: tables.PermissionsOf(prefix), patterns: map[*system.Thing]*pattern{}}
}

func (s *scopes) readRest() {}

func (s *scopes) patternOf(it *system.Thing) *pattern {
	if p := s.patterns[it]; p != nil {
		return p
	}
	p := s.thingPattern(it, literal(strings.ToLower(s.nameOf(it))))
	s.patterns[it] = p
	outer := s.around(it)
	if naming := namingOf(it.TypeName); naming != nil {
		if naming.IsScope {
			p.breadth = wholeService
		}
		for _, argument := range slices.Sorted(maps.Keys(naming.In)) {
			for _, v := range (source{Thing: it}).set(argument) {
				if found := s.cloudOf(it).resources(it, argument, naming.In[argument], v); len(found) == 1 && len(eval.Provisos(v)) == 0 {
					outer = append(outer, found[0].pattern)
				}
			}
		}
	}
	p.liesIn(outer...)
	return p
}

func (p *pattern) liesIn(outer ...*pattern) {
	for _, scope := range outer {
		if scope != p {
			p.inside = unique(slices.Concat(p.inside, scope.names(), scope.inside))
		}
	}
}

// called returns the pattern for the one managed instance of a name, or else for the name as a value writes it.
func (s *scopes) called(name string, v cty.Value) named {
	if s.byName == nil {
		s.byName = map[string][]*system.Thing{}
		for types, naming := range s.table.Names {
			for _, it := range s.ofType(types) {
				if key := strings.ToLower(s.nameOf(it)); naming.As != "" {
					s.byName[key] = append(s.byName[key], it)
				}
			}
		}
	}
	name = strings.ToLower(name)
	if things := s.byName[name]; len(things) == 1 {
		return named{s.patternOf(things[0]), s.existence(things[0])}
	}
	return named{pattern: s.asWritten(literal(name), v)}
}

// whose returns the things of which some parts of a value are, all together, one attribute.
func (s *scopes) whose(it *system.Thing, argument string, parts []cty.Value) []named {
	if len(parts) != 1 || parts[0].IsKnown() {
		return nil
	}
	// What else the map holds says nothing of which one this is.
	if _, isAlias := aliasIn(parts[0]); isAlias {
		return nil
	}
	found := s.things(s.patternOf, it, argument, "id", "", parts[0])
	if read := s.readWhole(parts[0]); found == nil && read != nil && read.IsManaged() {
		return []named{{s.patternOf(read), s.existence(read)}}
	}
	if len(found) == 1 && !found[0].thing.IsManaged() {
		if managed := s.lookedUpBy(found[0].thing); len(managed) == 1 {
			return managed
		}
	}
	return found
}

// lookedUpBy returns the instances of other types that a data source finds by their name.
func (s *scopes) lookedUpBy(data *system.Thing) (found []named) {
	if naming := namingOf(data.TypeName); naming != nil {
		for _, name := range valuesOf(data, "name") {
			for _, typ := range naming.Also {
				found = append(found, s.things(s.patternOf, data, "name", typ+"s", typ, name)...)
			}
		}
	}
	return found
}

// definedBy returns the actions of the custom roles among some things.
func (s *scopes) definedBy(roles []named, pattern func(argument string, v cty.Value) *pattern) (all []action) {
	for _, custom := range roles {
		it := custom.thing
		definition := tables.Entry(s.table.Definitions, it.TypeName)
		blocks := []cty.Value{cty.NilVal}
		if definition.Each != "" {
			blocks = valuesOf(it, definition.Each)
		}
		for _, block := range blocks {
			for _, argument := range slices.Sorted(maps.Keys(definition.Actions)) {
				var except []*rule
				for _, v := range (source{it, block}).values(definition.Actions[argument]) {
					if definition.Actions[argument] != "" {
						except = append(except, &rule{box: box{set{every()}, set{pattern(argument, v)}, set{every()}, s.provisos(it, argument, v)}, kind: notAction})
					}
				}
				for _, v := range (source{it, block}).set(argument) {
					p := pattern(argument, v)
					s.noteIfUnknown(custom.pattern, it, argument, v, p)
					all = append(all, action{named{p, custom.when.and(s.provisos(it, argument, v)...)}, except, []*system.Thing{it}})
				}
			}
		}
	}
	return all
}

// customRoles keeps the managed instances that define a role.
func (s *scopes) customRoles(found []named) []named {
	return slices.DeleteFunc(found, func(n named) bool {
		return n.key == "" || tables.Entry(s.table.Definitions, n.thing.TypeName) == nil
	})
}

// condition takes an expression as it is written, but for its spaces.
func (s *scopes) condition(_ *system.Thing, _, key string, values []cty.Value) *condition {
	c := &condition{key: key, label: strings.TrimSpace("if " + key)}
	for _, v := range values {
		written := s.text(v)
		c.values = append(c.values, text{literal(strings.Join(strings.Fields(written.spelt), " ")), strings.Join(strings.Fields(written.shown), " ")})
	}
	return c
}

// is reports whether a thing plays one of the table's parts.
func (s *scopes) is(part string, it *system.Thing) bool { return plays(s.table, part, it) }

func plays(table *tables.Permissions, part string, it *system.Thing) bool {
	return it != nil && tables.Matches(table.Parts[part].On, it.TypeName)
}

// liesUnder reports whether a rule is for something that a thing lies in.
func (s *scopes) liesUnder(r *rule, it *system.Thing) bool {
	return r.to[0].thing != it && r.to[0].covers(s.patternOf(it))
}

// sharesAWord reports whether a role's name has a word of a type's, other than the provider's.
func sharesAWord(role, typ string) bool {
	role = strings.ReplaceAll(role, " ", "")
	return slices.ContainsFunc(strings.Split(typ, "_")[1:], func(word string) bool {
		return len(word) > 2 && word != "cloud" && word != "service" && strings.Contains(role, word)
	})
}
