package permission

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

func (a *aws) patternOf(it *system.Thing) *pattern {
	if a.patterns[it] == nil {
		a.patterns[it] = a.thingPattern(it, a.nameOf(it))
	}
	return a.patterns[it]
}

// An arn is the spelt fields of one. Its name is the service and the resource, with a colon between.
type arn struct{ name, region, account string }

func parseARN(spelt string) (parsed arn, ok bool) {
	fields := strings.SplitN(spelt, ":", 6)
	switch {
	case fields[0] != "arn" || len(fields) == 1:
		return arn{}, false
	case len(fields) == 6:
		return arn{fields[2] + ":" + fields[5], fields[3], fields[4]}, true
	case !strings.HasSuffix(spelt, "*"):
		return arn{}, false
	case len(fields) <= 3:
		return arn{name: "*"}, true
	}
	return arn{name: fields[2] + ":*"}, true
}

// place is empty for a global resource, such as a bucket.
func (r arn) place() string {
	if r.region+r.account == "" {
		return ""
	}
	return r.region + ":" + r.account
}

var (
	// iamPath matches the path in the name of an identity or a policy, which tells none from another.
	iamPath = regexp.MustCompile(`^(iam:(?:role|user|group|policy|instance-profile)/)[^*?]*/([^/*?]+)$`)
	// everyResource matches the names for all of a service's resources, or all of one kind.
	everyResource = regexp.MustCompile(`^(\*|[^:]+:\*([/:]\*)*|(?:[^s]|s[^3])[^:]*:[A-Za-z-]+([/:]\*)+)$`)
	// secretSuffix matches the ways to write the six characters that end a secret's ARN.
	secretSuffix = regexp.MustCompile(`^(secretsmanager:secret:[^*?]+?)(-\?{6}|-\*)$`)
	accountID    = regexp.MustCompile(`^\d{12}$`)
)

// resourceOf returns what a string in a policy names.
func (a *aws) resourceOf(it *system.Thing, argument string, v cty.Value) []named {
	parts := eval.Parts(v)
	if found := a.byAttribute(it, argument, v, parts); found != nil {
		return found
	}
	spelt := a.spell(v)
	parsed, isARN := parseARN(spelt)
	if !isARN {
		parsed.name = spelt
	}
	if parsed.name == "*:*" {
		parsed.name = "*"
	}
	written := a.asWritten(iamPath.ReplaceAllString(parsed.name, "$1$2"), v)
	written.place = parsed.place()
	if everyResource.MatchString(written.name) {
		written.breadth = wholeService
	}
	if !isARN {
		return []named{{pattern: written}}
	}
	things, below := a.byARN(it, arn{written.name, parsed.region, parsed.account})
	if things == nil {
		things, below = a.byInnerAttribute(parts, written.name)
	}
	var found []named
	for _, thing := range things {
		p := a.patternOf(thing).at(text{below, showParts(v, a.after(parts, len(spelt)-len(below)))})
		p.place = written.place
		p.shown = strings.TrimSuffix(written.shown, p.shownBelow)
		n := named{p, a.existence(thing)}
		if len(things) > 1 {
			n.when = n.when.and(a.unknown(it, argument, v, "names "+p.id()))
		}
		found = append(found, n)
	}
	if found == nil {
		return []named{{pattern: written}}
	}
	return found
}

// byAttribute returns the things whose ARN, or another that they give, starts a value.
func (a *aws) byAttribute(it *system.Thing, argument string, v cty.Value, parts []cty.Value) (found []named) {
	if parts[0].IsKnown() {
		return nil
	}
	read, isWhole := eval.ReadOf(parts[0])
	reads := eval.Reads(parts[0])
	if !isWhole && len(reads) > 0 {
		read = reads[0]
	}
	isOwn := func(read eval.Read) bool {
		name, _ := onlyStep(read.Path)
		return name == "arn" || name == "id" || name == "execution_arn"
	}
	below := text{"", showParts(v, parts[1:])}
	for _, part := range parts[1:] {
		below.spelt += a.spellPart(part)
	}
	if !isWhole && !keepsResource(parts[0]) {
		return nil
	}
	for _, n := range a.things(a.patternOf, it, argument, "arn", "", parts[0]) {
		p := n.at(below)
		if slices.ContainsFunc(reads, func(read eval.Read) bool { return !isOwn(read) }) {
			p = n.at(text{a.spellPart(parts[0]) + below.spelt, showAttribute(v, read.Path) + below.shown})
		}
		found = append(found, named{p, n.when})
	}
	return found
}

// keepsResource reports whether an operation gives one of the ARNs that it is given, but for its ending.
func keepsResource(v cty.Value) bool {
	operator, operands := eval.TermOf(v).Operation()
	if operator == "replace" && len(operands) == 3 {
		removed, _ := system.Known(operands[1])
		return removed == ":*"
	}
	_, isPicked := eval.Picks(v)
	return isPicked || slices.Contains([]string{eval.Conversion, "try", "one", "element", "lookup", "coalesce", "trimsuffix"}, operator)
}

func showAttribute(whole cty.Value, path addrs.Path) string {
	if eval.Hidden(whole) {
		return ""
	}
	return path.String()
}

// byARN returns the managed instances that a name starts with, and the path below them.
func (a *aws) byARN(reader *system.Thing, written arn) (things []*system.Thing, below string) {
	if a.byName == nil {
		a.byName = map[string][]*system.Thing{}
		for _, it := range a.ofType("aws_*") {
			if namingOf(it.TypeName) != nil {
				a.byName[a.patternOf(it).name] = append(a.byName[a.patternOf(it).name], it)
			}
		}
	}
	name := secretSuffix.ReplaceAllString(written.name, "$1")
	for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], "/:") {
		things = slices.DeleteFunc(slices.Clone(a.byName[name[:end]]), func(it *system.Thing) bool { return !mayLieIn(it, written) })
		if own := slices.DeleteFunc(slices.Clone(things), func(it *system.Thing) bool { return it.Root != reader.Root }); len(own) > 0 {
			things = own
		}
		// Names of these kinds may have slashes, so a longer one is another resource.
		isAnother := strings.HasPrefix(name[end:], "/") && !slices.ContainsFunc(things, func(it *system.Thing) bool { return namingOf(it.TypeName).HasPaths })
		if len(things) > 0 && !isAnother {
			return things, name[end:]
		}
	}
	return nil, ""
}

// mayLieIn reports whether a thing may be in an ARN's region and account, as far as its provider's block tells.
func mayLieIn(it *system.Thing, written arn) bool {
	differs := func(field string, own []string) bool {
		return field != "" && isKnown(field) && len(own) > 0 && !slices.ContainsFunc(own, func(s string) bool { return globCovers(field, s) })
	}
	return written.account != "aws" && !differs(written.region, allKnown(it.Setting("region"))) && !differs(written.account, accountsOf(it))
}

// accountsOf returns those that a thing's provider may work in, or nothing where its block does not say.
func accountsOf(it *system.Thing) []string {
	if roles := allKnown(it.Setting("assume_role.role_arn")); len(roles) > 0 {
		if parsed, ok := parseARN(roles[len(roles)-1]); ok {
			return []string{parsed.account}
		}
	}
	return allKnown(it.Setting("allowed_account_ids"))
}

// allKnown returns some values as text, or nothing if one is unknown.
func allKnown(values []cty.Value) (texts []string) {
	for _, v := range values {
		known, ok := system.Known(v)
		if !ok {
			return nil
		}
		texts = append(texts, known)
	}
	return texts
}

// byInnerAttribute returns the managed instance whose id is in an ARN of another service of its own, and the path after that.
func (a *aws) byInnerAttribute(parts []cty.Value, name string) ([]*system.Thing, string) {
	service, _, _ := strings.Cut(name, ":")
	for _, part := range parts {
		it := a.readWhole(part)
		if it == nil || !it.IsManaged() || namingOf(it.TypeName) == nil || !slices.Contains(namingOf(it.TypeName).Also, service) {
			continue
		}
		if _, below, found := strings.Cut(name, a.spellPart(part)); found {
			return []*system.Thing{it}, below
		}
	}
	return nil, ""
}

func (a *aws) resources(it *system.Thing, argument, types string, v cty.Value) []named {
	if v == cty.NilVal {
		return nil
	}
	first, _, _ := strings.Cut(types, ", ")
	_, isARN := parseARN(a.spell(v))
	if isARN {
		return a.resourceOf(it, argument, v)
	}
	if found := a.things(a.patternOf, it, argument, first, types, v); found != nil {
		return found
	}
	// It is a name, or an ARN of which nothing is known.
	name := a.spell(v)
	if naming := namingOf(first); naming != nil && (v.IsKnown() || len(eval.Parts(v)) > 1 || !strings.Contains(argument, "arn")) {
		start, _, _ := strings.Cut(naming.As, "{")
		name = start + name
	}
	if things, below := a.byARN(it, arn{name: name}); len(things) == 1 && below == "" && tables.Matches(types, things[0].TypeName) {
		return []named{{a.patternOf(things[0]), a.existence(things[0])}}
	}
	return []named{{pattern: a.asWritten(name, v)}}
}

// The groups of an ACL that are everybody.
const (
	allUsers           = "http://acs.amazonaws.com/groups/global/AllUsers"
	authenticatedUsers = "http://acs.amazonaws.com/groups/global/AuthenticatedUsers"
)

func (a *aws) principals(it *system.Thing, argument string, v cty.Value) []named {
	written := a.text(v)
	parsed, isARN := parseARN(written.spelt)
	switch {
	case written.spelt == "*" || written.spelt == allUsers:
		return []named{{pattern: every()}}
	case written.spelt == authenticatedUsers:
		return []named{{every(), conditions{setting("with any AWS account", false)}}}
	case isARN && parsed.name == "iam:root":
		return []named{{pattern: a.asWritten(parsed.account, v)}}
	case accountID.MatchString(written.spelt):
		return []named{{pattern: a.asWritten(written.spelt, v)}}
	}
	found := a.resourceOf(it, argument, v)
	for i, n := range found {
		p := *n.pattern
		if a.is("cdn identity", p.thing) {
			p.below = ""
			p.shownBelow = ""
		}
		// IAM takes no wildcard in a principal.
		p.name = literal(p.name)
		p.breadth = narrow
		found[i].pattern = &p
	}
	return found
}

func (a *aws) actions(it *system.Thing, argument string, v cty.Value) []action {
	name := a.text(v)
	if start := strings.LastIndex(name.spelt, "/") + 1; start > 0 {
		name = text{name.spelt[start:], showParts(v, a.after(eval.Parts(v), start))}
	}
	p := role(a.table, name)
	if p.breadth == narrow && strings.ContainsAny(name.spelt, ":*") {
		p = a.actionOf(v)
	}
	return []action{{named: named{pattern: p}}}
}

func (a *aws) actionOf(v cty.Value) *pattern {
	p := &pattern{name: strings.ToLower(a.spell(v)), shown: show(v)}
	switch _, verb, _ := strings.Cut(p.name, ":"); {
	case p.name == "*" || p.name == "*:*":
		p.name = "*"
		p.breadth = everything
	case verb == "*":
		p.breadth = wholeService
	}
	return p
}
