package permission

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
	words "github.com/refgraph/refgraph/internal/text"
)

// A reader turns one system into rules.
type reader struct {
	system  *system.System
	symbols *symbols
	key     system.Key
	clouds  map[string]cloud

	spelt  map[*eval.Term]string
	byType map[string][]*system.Thing

	grants, denies []*rule
	// allowed holds what the denies leave of the grants.
	allowed []*rule
	unread  []*unread
	// runners holds what runs as each identity, by its id.
	runners map[string][]*system.Thing
	// identities holds what each thing runs as.
	identities map[*system.Thing][]*pattern
}

// A cloud reads its provider's arguments, and holds the rules that no table can.
type cloud interface {
	// principals, actions and resources return what a value of an argument names.
	// A resource is of one of some types, or of any for "".
	principals(it *system.Thing, argument string, v cty.Value) []named
	actions(it *system.Thing, argument string, v cty.Value) []action
	resources(it *system.Thing, argument, types string, v cty.Value) []named
	// patternOf returns the one for a thing as a resource or a principal.
	patternOf(it *system.Thing) *pattern
	// condition returns the one that an argument of a grant amounts to.
	condition(it *system.Thing, argument, key string, values []cty.Value) *condition
	// readRest adds the rules that the table's grants do not give.
	readRest()
	// takesIn reports whether a rule is for a thing, among others.
	takesIn(r *rule, it *system.Thing) bool
}

// named is a principal or a resource, and what must hold for a value to name it.
type named struct {
	*pattern
	when conditions
}

// An action is one that a value gives, with its exceptions and the definition that lists it.
type action struct {
	named
	except []*rule
	via    []*system.Thing
}

// An unread is a policy, or a part of one, that is not known.
type unread struct {
	// holder is the id of the principal or the resource that it is for, and spelt tells it from others of theirs.
	holder, spelt string
	// isWhole says that nothing stands for it among the rules.
	isWhole  bool
	unknowns []system.Unknown
}

func read(s *system.System, shared *symbols, key system.Key) *reader {
	r := &reader{
		system: s, symbols: shared, key: key,
		spelt: map[*eval.Term]string{}, byType: map[string][]*system.Thing{},
		runners: map[string][]*system.Thing{}, identities: map[*system.Thing][]*pattern{},
	}
	for _, it := range s.Resources {
		r.byType[it.TypeName] = append(r.byType[it.TypeName], it)
	}
	r.clouds = map[string]cloud{"aws": newAWS(r), "azurerm": newAzure(r), "google": newGoogle(r)}
	for _, prefix := range slices.Sorted(maps.Keys(r.clouds)) {
		r.readGrants(tables.PermissionsOf(prefix))
		r.clouds[prefix].readRest()
	}
	r.readRunners()
	denies := indexOf(r.denies)
	for _, grant := range r.grants {
		r.allowed = append(r.allowed, grant.without(denies.near(grant))...)
	}
	return r
}

func (r *reader) cloudOf(it *system.Thing) cloud {
	prefix, _, _ := strings.Cut(it.TypeName, "_")
	return r.clouds[prefix]
}

// ofType returns the managed instances of some types, by type.
func (r *reader) ofType(patterns string) (things []*system.Thing) {
	for _, typ := range slices.Sorted(maps.Keys(r.byType)) {
		if tables.Matches(patterns, typ) {
			things = append(things, r.byType[typ]...)
		}
	}
	return things
}

// keyOf is equal for a thing in both revisions. Two data sources that ask the same have one.
func (r *reader) keyOf(it *system.Thing) string {
	if it.Addr.Kind == addrs.Data {
		return eval.Identity(it.Instance.Attribute("id"))
	}
	return "\x00" + r.key(it)
}

var namingOf = memo.Func(func(typ string) *tables.Naming { return tables.Entry(tables.PermissionsOf(typ).Names, typ) })

// nameOf spells what policies call a thing, or gives a symbol where no table says.
func (r *reader) nameOf(it *system.Thing) string {
	naming := namingOf(it.TypeName)
	if naming == nil || naming.As == "" {
		return r.symbols.of(r.keyOf(it))
	}
	var b strings.Builder
	for i, piece := range strings.FieldsFunc("."+naming.As, func(c rune) bool { return c == '{' || c == '}' }) {
		if i%2 == 1 {
			piece = strings.TrimPrefix(strings.TrimPrefix(r.spellAttribute(it, piece), "https://"), "/")
		}
		b.WriteString(piece)
	}
	return b.String()[1:]
}

// thingPattern returns the pattern for a thing of some name. Only what is managed is told from others by its key.
func (r *reader) thingPattern(it *system.Thing, name string) *pattern {
	p := &pattern{name: name, thing: it, shown: it.Address}
	if it.IsManaged() {
		p.key = r.keyOf(it)
	}
	return p
}

// asWritten returns the pattern for a value that names no thing of the system.
func (r *reader) asWritten(name string, v cty.Value) *pattern {
	p := &pattern{name: name, shown: show(v), value: v}
	if read, ok := eval.ReadOf(v); ok && read.Instance.Addr.Kind == addrs.ModuleCall {
		p.thing = r.system.ThingOf(read.Instance)
	}
	return p
}

// things returns those of some types, or of any for "", that a value names. The noun says what the argument holds.
func (r *reader) things(patternOf func(*system.Thing) *pattern, it *system.Thing, argument, noun, types string, v cty.Value) (found []named) {
	ends := slices.DeleteFunc(system.Merge(nil, r.system.Named(it, noun, v)...), func(e system.End) bool {
		return e.To.Instance == nil || e.To.IsModule() || e.To.Group == system.Helpers || types != "" && !tables.Matches(types, e.To.TypeName)
	})
	for _, e := range ends {
		n := named{patternOf(e.To), r.existence(e.To)}
		if len(ends) > 1 || e.Doubt != system.Sure && e.To.Certain {
			n.when = n.when.and(r.unknown(it, argument, v, "names "+n.id()))
		}
		found = append(found, n)
	}
	return found
}

// unknownAbout returns an unknown whose summary has %s for a thing.
func unknownAbout(it *system.Thing, kind unknowns.Kind, summary, remedy string) system.Unknown {
	name := it.Addr.Unkeyed().String()
	return system.Unknown{Of: it, Unknown: unknowns.Unknown{
		Kind: kind, Name: name, Range: it.Instance.Object.Range, Summary: words.Sentencef(summary, name), Remedy: words.Sentencef(remedy),
	}}
}

// noteUnread records that a value could not be read.
func (r *reader) noteUnread(holder *pattern, it *system.Thing, argument string, v cty.Value, isWhole bool) {
	r.unread = append(r.unread, &unread{holder.id(), eval.Identity(v), isWhole, it.UnknownsIn(argument, v)})
}

// noteIfUnknown records a value that is opaque.
func (r *reader) noteIfUnknown(holder *pattern, it *system.Thing, argument string, v cty.Value, p *pattern) {
	if isOpaque(v, p) {
		r.noteUnread(holder, it, argument, v, false)
	}
}

// isOpaque reports whether nothing is known of a value, not even that it is an attribute of a resource.
func isOpaque(v cty.Value, p *pattern) bool {
	isThing := p.thing != nil && !p.thing.IsModule()
	if isThing || v.IsKnown() || len(eval.Parts(v)) > 1 {
		return false
	}
	_, isAlias := aliasIn(v)
	return isAlias || !slices.ContainsFunc(eval.Reads(v), isOfResource)
}

// identifying matches the attributes by which a data source gives one thing.
var identifying = regexp.MustCompile(`[._](arn|id|email|email_address|member)s?(\[.*\])?$`)

func isOfResource(read eval.Read) bool {
	kind := read.Instance.Addr.Kind
	return kind == addrs.Resource || kind == addrs.Data && identifying.MatchString(read.Path.String())
}

// role returns the pattern for one of the cloud's own roles or policies.
func role(table *tables.Permissions, name text) *pattern {
	p := &pattern{name: literal(strings.ToLower(name.spelt)), shown: name.shown}
	for _, key := range slices.Sorted(maps.Keys(table.Roles)) {
		if fitsAny(key, name.spelt) {
			p.breadth = max(p.breadth, breadths[table.Roles[key].Is])
			for _, included := range table.Roles[key].Includes {
				p.includes = append(p.includes, strings.ToLower(included))
			}
		}
	}
	return p
}

var breadths = map[string]breadth{"administrator": everything, "service": wholeService}
