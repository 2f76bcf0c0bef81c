package permission

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/plan/policy"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// aws reads policies and what they are attached to.
type aws struct {
	*reader
	table *tables.Permissions

	patterns map[*system.Thing]*pattern
	byName   map[string][]*system.Thing
	policies map[policyKey][]*statement
	// withPolicy holds the grants of each resource's own policies, before its gates.
	withPolicy map[*system.Thing][]*rule
}

// A policyKey is the argument that holds some policies.
type policyKey struct {
	it       *system.Thing
	argument string
}

func newAWS(r *reader) *aws {
	return &aws{
		reader: r, table: tables.PermissionsOf("aws"),
		patterns: map[*system.Thing]*pattern{}, policies: map[policyKey][]*statement{}, withPolicy: map[*system.Thing][]*rule{},
	}
}

func (a *aws) readRest() {
	members := a.members()
	for _, entry := range a.table.Attachments {
		for _, it := range a.ofType(entry.On) {
			for _, holder := range a.holders(it, entry.Holders) {
				a.attach(entry, it, member{holder, nil})
				for _, m := range members[holder.id()] {
					a.attach(entry, it, member{named{m.pattern, m.when.and(holder.when...)}, m.via})
				}
			}
		}
	}
	for _, entry := range a.table.Policies {
		for _, it := range a.ofType(entry.On) {
			holders := []named{{pattern: every()}}
			if len(entry.Holders) > 0 {
				holders = a.holders(it, entry.Holders)
			}
			for _, holder := range holders {
				a.readResourcePolicy(it, entry.Document, holder)
			}
		}
	}
	a.readModules()
	a.readAPIs()
	a.readCDNs()
	a.applyBlocks()
}

// A member is an identity, and what makes it one of a group.
type member struct {
	named
	via []*system.Thing
}

// members returns those of each group, by its id.
func (a *aws) members() map[string][]member {
	all := map[string][]member{}
	for _, entry := range a.table.Memberships {
		for _, it := range a.ofType(entry.On) {
			for _, group := range a.holders(it, map[string]string{entry.Groups: a.identityType("group")}) {
				for _, user := range a.holders(it, map[string]string{entry.Members: a.identityType("user")}) {
					via := slices.DeleteFunc([]*system.Thing{it, group.thing}, func(it *system.Thing) bool { return it == nil })
					all[group.id()] = append(all[group.id()], member{named{user.pattern, user.when.and(group.when...).and(a.existence(it)...)}, via})
				}
			}
		}
	}
	return all
}

// identityType returns the type of identity whose name ends in a word.
func (a *aws) identityType(word string) string {
	types := strings.Split(a.table.Identities, ", ")
	return types[slices.IndexFunc(types, func(typ string) bool { return strings.HasSuffix(typ, "_"+word) })]
}

// attach gives an identity the policies that a resource holds or names.
func (a *aws) attach(entry *tables.Attachment, it *system.Thing, to member) {
	to.when = to.when.and(a.existence(it)...)
	to.via = slices.Concat([]*system.Thing{it}, to.via)
	if entry.Document != "" {
		a.readIdentityPolicy(it, entry.Document, to)
	}
	if entry.Managed == "" {
		return
	}
	for _, v := range (source{Thing: it}).set(entry.Managed) {
		holder := to
		holder.when = to.when.and(a.provisos(it, entry.Managed, v)...)
		a.attachManaged(it, entry.Managed, v, holder)
	}
}

func (a *aws) attachManaged(it *system.Thing, argument string, v cty.Value, to member) {
	for types, definition := range a.table.Definitions {
		for _, found := range a.resources(it, argument, types, v) {
			if found.key != "" {
				a.readIdentityPolicy(found.thing, definition.Document, member{named{to.pattern, to.when.and(found.when...)}, append([]*system.Thing{found.thing}, to.via...)})
				continue
			}
			name, isCloudsOwn := a.policyName(found.pattern, v)
			if name.spelt == "" {
				a.noteUnread(to.pattern, it, argument, v, true)
				continue
			}
			p := &pattern{name: literal(name.spelt), shown: name.shown}
			if isCloudsOwn {
				p = role(a.table, name)
			} else {
				u := unknownAbout(it, unknowns.Data, "The policy that %s attaches is defined elsewhere", "Read it where it is defined.")
				a.unread = append(a.unread, &unread{holder: "beside " + to.id(), spelt: name.spelt, unknowns: []system.Unknown{u}})
			}
			a.grants = append(a.grants, &rule{box: box{set{to.pattern}, set{p}, set{every()}, to.when}, via: to.via})
		}
	}
}

// cloudsOwnName matches the names that AWS gives its managed policies.
var cloudsOwnName = regexp.MustCompile(`^((Amazon|AWS|CloudWatch)[A-Z]\w+|ReadOnlyAccess|ViewOnlyAccess|SecurityAudit)$`)

// policyName returns the name of a policy that is not managed here, which is empty where it is not known.
func (a *aws) policyName(p *pattern, v cty.Value) (name text, isCloudsOwn bool) {
	if p.thing != nil && !p.thing.IsModule() {
		// A data source asks by the one or the other.
		asked := slices.Concat(valuesOf(p.thing, "arn"), valuesOf(p.thing, "name"))
		if len(asked) != 1 {
			return text{}, false
		}
		v = asked[0]
	}
	spelt := a.spell(v)
	start := strings.LastIndex(spelt, "/") + 1
	if len(eval.Parts(v)) == 1 && !v.IsKnown() {
		return text{}, false
	}
	name = text{spelt[start:], showParts(v, a.after(eval.Parts(v), start))}
	isListed := start == 0 && (role(a.table, name).breadth > narrow || cloudsOwnName.MatchString(name.spelt))
	return name, isKnown(name.spelt) && (strings.Contains(spelt, ":iam::aws:policy/") || isListed)
}

// statementsOf returns those of the policies in an argument, and notes for a holder what is not known of them.
func (a *aws) statementsOf(it *system.Thing, argument string, holder *pattern) []*statement {
	key := policyKey{it, argument}
	if _, seen := a.policies[key]; !seen {
		a.policies[key] = nil
		for _, v := range valuesOf(it, argument) {
			a.policies[key] = append(a.policies[key], a.readPolicy(it, argument, policy.Read(v))...)
		}
	}
	for _, s := range a.policies[key] {
		for _, u := range s.unread {
			a.unread = append(a.unread, &unread{holder.id(), u.spelt, u.isWhole, u.unknowns})
		}
	}
	return a.policies[key]
}

func (a *aws) readIdentityPolicy(it *system.Thing, argument string, holder member) {
	a.addIdentityPolicy(a.statementsOf(it, argument, holder.pattern), holder)
}

func (a *aws) addIdentityPolicy(statements []*statement, holder member) {
	for _, s := range statements {
		for _, r := range s.rules([]named{holder.named}, s.resources, holder.via) {
			if r.kind == deny {
				a.denies = append(a.denies, r)
			} else {
				a.grants = append(a.grants, r)
			}
		}
	}
}

func (a *aws) readResourcePolicy(it *system.Thing, argument string, holder named) {
	holder.when = holder.when.and(a.existence(it)...)
	for _, s := range a.statementsOf(it, argument, holder.pattern) {
		for _, r := range s.rules(s.principals, a.withinHolder(s.resources, holder), []*system.Thing{it}) {
			if r.kind == deny {
				a.denies = append(a.denies, r)
				continue
			}
			unchanged := *r
			a.withPolicy[holder.thing] = append(a.withPolicy[holder.thing], &unchanged)
			if !r.from[0].isEvery() || !a.hasMethods(holder.thing) {
				a.grantOn(byPolicy, r)
			}
		}
	}
}

// withinHolder returns what the resources of a statement are in a resource's own policy.
func (a *aws) withinHolder(written []named, holder named) (within []named) {
	hasPaths := strings.HasPrefix(holder.name, "s3:")
	if holder.thing != nil && namingOf(holder.thing.TypeName) != nil {
		hasPaths = namingOf(holder.thing.TypeName).HasPaths
	}
	if len(written) == 0 {
		written = []named{{pattern: every()}}
	}
	allBelow := holder.at(text{"/*", "/*"})
	for _, n := range written {
		add := func(p *pattern) { within = append(within, named{p, n.when.and(holder.when...)}) }
		slash := strings.Index(n.name[min(len(n.name), strings.Index(holder.name, "/")+1):], "/")
		switch {
		case holder.isEvery():
			add(n.pattern)
		case n.key != "" && n.key == holder.key, n.name == holder.name:
			add(holder.at(text{n.below, n.shownBelow}))
		case n.key != "" && holder.key != "":
			// One document may serve several resources, and speaks in each only of that one.
		case n.covers(holder.pattern) || !hasPaths || slash < 0 && n.below == "":
			add(holder.pattern)
			if hasPaths && (n.covers(allBelow) || !isKnown(n.name) && len([]rune(n.name)) == 1) {
				add(allBelow)
			}
		default:
			add(holder.at(n.pathAfterName()))
		}
	}
	return within
}

// pathAfterName returns the path of a resource whose name is not told apart from it.
func (p *pattern) pathAfterName() text {
	if p.below != "" {
		return text{p.below, p.shownBelow}
	}
	resource := p.name[strings.Index(p.name, ":")+1:]
	for _, noun := range []string{"domain/", "table/", "accesspoint/"} {
		resource = strings.TrimPrefix(resource, noun)
	}
	_, path, _ := strings.Cut(resource, "/")
	steps := strings.Split(p.shown, "/")
	if count := strings.Count(path, "/") + 1; count < len(steps) {
		return text{"/" + path, "/" + strings.Join(steps[len(steps)-count:], "/")}
	}
	return text{"/" + path, p.shown}
}

// is reports whether a thing plays one of the table's parts.
func (a *aws) is(part string, it *system.Thing) bool { return plays(a.table, part, it) }

func (a *aws) takesIn(r *rule, it *system.Thing) bool {
	own := a.patternOf(it)
	service, _, isNamed := strings.Cut(own.name, ":")
	if !isNamed || r.to[0].key != "" {
		return false
	}
	services := append([]string{service}, namingOf(it.TypeName).Also...)
	isForService := func(p *pattern) bool {
		globs := append([]string{p.name}, p.includes...)
		isPolicy := !strings.Contains(p.name, ":") && len(p.includes) == 0
		return isPolicy && (p.breadth > narrow || p.name == "readonlyaccess") || slices.ContainsFunc(services, func(service string) bool {
			return isPolicy && strings.Contains(p.name, service) || slices.ContainsFunc(globs, func(glob string) bool { return globsMeet(glob, service+":*") })
		})
	}
	if !isForService(r.action[0]) {
		return false
	}
	candidates := []*pattern{own}
	if namingOf(it.TypeName).HasPaths {
		candidates = append(candidates, own.at(text{"/*", "/*"}))
	}
	return slices.ContainsFunc(candidates, func(p *pattern) bool {
		narrowed := *r
		narrowed.to = set{p}
		narrowed.action = r.action.meet(set{{name: service + ":*"}})
		return globsMeet(r.to[0].whole(), p.whole()) && len(narrowed.without(nil)) > 0
	})
}
