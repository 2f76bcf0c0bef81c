package permission

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan/policy"
	"github.com/refgraph/refgraph/internal/system"
)

// A statement is one of a policy, before it is known whose that is.
type statement struct {
	kind                           kind
	principals, actions, resources []named
	when                           conditions
	except                         []*rule
	// unread has no holder.
	unread []*unread
}

// rules returns one for each principal, action and resource.
func (s *statement) rules(principals, resources []named, via []*system.Thing) (all []*rule) {
	for _, from := range principals {
		for _, to := range resources {
			when := s.when.and(from.when...).and(to.when...)
			for _, action := range s.actions {
				b := box{set{from.pattern}, set{action.pattern}, set{to.pattern}, when.and(action.when...)}
				all = append(all, &rule{box: b, except: s.except, kind: s.kind, via: via})
			}
		}
	}
	return all
}

// A policyReader reads the statements of one document.
type policyReader struct {
	*aws
	it       *system.Thing
	argument string
	document *policy.Document
	forms    []form // found when a string is first hidden
}

func (a *aws) readPolicy(it *system.Thing, argument string, d *policy.Document) []*statement {
	p := &policyReader{aws: a, it: it, argument: argument, document: d}
	all := []*statement{{unread: p.unreadOf(d.Unread)}}
	for _, written := range d.Statements {
		all = append(all, p.statement(written))
	}
	return all
}

func (p *policyReader) unreadOf(values []cty.Value) (all []*unread) {
	for _, v := range values {
		all = append(all, &unread{spelt: eval.Identity(v), isWhole: true, unknowns: p.it.UnknownsIn(p.argument, v)})
	}
	return all
}

func (p *policyReader) statement(written policy.Statement) *statement {
	s := &statement{when: p.provisos(p.it, p.argument, written.Effect), unread: p.unreadOf(written.Unread)}
	for _, v := range written.Unread {
		s.when = s.when.and(p.unknown(p.it, p.argument, v, "fits"))
	}
	switch effect, ok := system.Known(written.Effect); {
	case !ok:
		s.when = s.when.and(p.unknown(p.it, p.argument, written.Effect, "allows"))
	case strings.EqualFold(effect, "Deny"):
		s.kind = deny
	}
	for _, test := range slices.Sorted(maps.Keys(written.Conditions)) {
		for _, key := range slices.Sorted(maps.Keys(written.Conditions[test])) {
			s.when = s.when.and(p.conditionOf(s, p.document.Name(test), p.document.Name(key), written.Conditions[test][key].Items)...)
		}
	}
	actionOf := func(v cty.Value) []named { return []named{{pattern: p.actionOf(v)}} }
	resourceOf := func(v cty.Value) []named { return p.resourceOf(p.it, p.argument, v) }
	principalOf := func(v cty.Value) []named { return p.principal(s, v) }
	s.actions = p.either(s, written.Actions, written.NotActions, notAction, actionOf)
	s.resources = p.either(s, written.Resources, written.NotResources, notResource, resourceOf)
	s.principals = p.either(s, joined(written.Principals), joined(written.NotPrincipals), notPrincipal, principalOf)
	if !written.Resources.IsAbsent() && len(s.resources) == 0 {
		s.actions = nil
	}
	return s
}

// joined returns the principals of every type.
func joined(byType map[string]policy.Values) (all policy.Values) {
	for _, typ := range slices.Sorted(maps.Keys(byType)) {
		all.Items = append(all.Items, byType[typ].Items...)
	}
	return all
}

// either returns what a member of a statement names. For its negation it returns everything, and gives the statement exceptions.
func (p *policyReader) either(s *statement, values, negated policy.Values, k kind, read func(cty.Value) []named) []named {
	all := func(values policy.Values) (found []named) {
		for _, v := range values.Items {
			if p.spell(v) == "" {
				continue
			}
			v = p.asInSource(v)
			for _, n := range read(v) {
				if isOpaque(v, n.pattern) {
					s.unread = append(s.unread, &unread{spelt: eval.Identity(v), unknowns: p.it.UnknownsIn(p.argument, v)})
				}
				found = append(found, named{n.pattern, n.when.and(p.provisos(p.it, p.argument, v)...)})
			}
		}
		return found
	}
	if len(negated.Items) == 0 {
		return all(values)
	}
	for _, n := range all(negated) {
		e := &rule{box: box{set{every()}, set{every()}, set{every()}, n.when}, kind: k}
		*map[kind]*set{notAction: &e.action, notResource: &e.to, notPrincipal: &e.from}[k] = set{n.pattern}
		s.except = append(s.except, e)
	}
	return []named{{pattern: every()}}
}

// principal is [aws.principals], but that a shared issuer whose subject nothing ties is anyone.
func (p *policyReader) principal(s *statement, v cty.Value) []named {
	found := p.principals(p.it, p.argument, v)
	for i, n := range found {
		issuer := p.issuerOf(s, n.pattern)
		claims, isShared := p.table.Issuers[issuer]
		if !isShared || s.kind == deny {
			continue
		}
		isTied := slices.ContainsFunc(s.when, func(c *condition) bool {
			claim, isOfIssuer := strings.CutPrefix(c.key, issuer+":")
			if !isOfIssuer && !isKnown(c.key) {
				claim = c.key[strings.LastIndex(c.key, ":")+1:]
			}
			return slices.Contains(claims, claim) && c.requires(isFixedSubject)
		})
		token := setting("with a token from "+issuer, false)
		if eval.Hidden(v) {
			token.label = "with a token from a shared issuer"
		}
		if isTied {
			// It is still covered where anybody's token was.
			found[i].when = n.when.and(&condition{key: token.key})
		} else {
			found[i] = named{every(), n.when.and(token)}
		}
	}
	return found
}

// issuerOf returns the URL of a federated principal. Where its ARN does not say, the keys of the statement's conditions may.
func (p *policyReader) issuerOf(s *statement, principal *pattern) string {
	issuer := strings.TrimPrefix(principal.name, "iam:oidc-provider/")
	if isKnown(issuer) || principal.key != "" {
		return issuer
	}
	for _, c := range s.when {
		if named := c.key[:max(0, strings.LastIndex(c.key, ":"))]; p.table.Issuers[named] != nil {
			return named
		}
	}
	return issuer
}

// isFixedSubject reports whether a glob for a token's claim fixes its owner, which comes first or after a word such as "repo:".
func isFixedSubject(glob string) bool {
	fixed, _, hasWildcard := strings.Cut(strings.ReplaceAll(glob, "?", "*"), "*")
	if word, rest, found := strings.Cut(fixed, ":"); found && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz_") == "" {
		fixed = rest
	}
	return !hasWildcard || strings.IndexAny(fixed, "/:@") > 0 || !isKnown(fixed)
}

// requires reports whether a condition fails for a request that has none of its values, and those are all fixed.
func (c *condition) requires(isFixed func(glob string) bool) bool {
	isMatch := c.test.family == oneString || c.test.family == anyString || c.test.family == addresses
	isNeeded := !c.test.negated && !c.test.ifExists && !c.test.all && len(c.unknowns) == 0
	return isMatch && isNeeded && !slices.ContainsFunc(c.values, func(v text) bool { return !isFixed(v.spelt) })
}

// anyString is the family of the tests that any of a request's values may pass.
const anyString = "any string"

// conditionOf returns a statement's condition, and the unknowns that decide its values.
func (p *policyReader) conditionOf(s *statement, operator, key cty.Value, values []cty.Value) conditions {
	values = slices.Clone(values)
	for i, v := range values {
		values[i] = p.asInSource(v)
	}
	c := p.test(p.text(p.asInSource(operator)), p.text(p.asInSource(key)), values)
	isOwn := func(c *condition) bool { return !s.when.imply(conditions{c}) }
	mayLack := slices.DeleteFunc(p.provisos(p.it, p.argument, operator, key), func(c *condition) bool { return !isOwn(c) })
	if len(mayLack) > 0 {
		// The statement may be without it, so it ties nothing.
		c.ties = false
		c.unknowns = mayLack.unknowns()
	}
	for i, v := range values {
		for _, on := range p.provisos(p.it, p.argument, v) {
			if isOwn(on) {
				c.values[i].spelt += p.symbols.of(on.key)
			}
		}
	}
	return conditions{c}
}

func (a *aws) condition(_ *system.Thing, _, key string, values []cty.Value) *condition {
	operator := "StringEquals"
	if strings.HasSuffix(key, "Arn") {
		operator = "ArnLike"
	}
	return a.test(text{operator, operator}, text{key, key}, values)
}

// test returns the condition that an operator makes of a key and some values.
func (a *aws) test(operator, key text, values []cty.Value) *condition {
	c := &condition{key: strings.ToLower(key.spelt), label: "if " + key.shown + " " + operator.shown}
	name := strings.ToLower(operator.spelt)
	name, c.test.ifExists = strings.CutSuffix(name, "ifexists")
	name, c.test.all = strings.CutPrefix(name, "forallvalues:")
	name, isAny := strings.CutPrefix(name, "foranyvalue:")
	c.test.negated = strings.Contains(name, "not")
	name = strings.Replace(name, "not", "", 1)
	isGlob := name == "stringlike" || name == "arnlike" || name == "arnequals"
	c.test.family = name
	if isGlob || name == "stringequals" || name == "stringequalsignorecase" || name == "bool" {
		c.test.family = oneString
	}
	if isAny {
		c.test.family = "any " + c.test.family
	}
	for _, v := range values {
		value := a.text(v)
		if found := a.bucketARN(v); found != "" {
			value.spelt = found
		}
		if name == "stringequalsignorecase" || name == "bool" {
			value.spelt = strings.ToLower(value.spelt)
		}
		if !isGlob {
			value.spelt = literal(value.spelt)
		}
		c.values = append(c.values, value)
	}
	canTie := slices.ContainsFunc(a.table.Ties, func(tie string) bool { return strings.EqualFold(tie, c.key) })
	c.ties = canTie && c.requires(isFixedSource) && !isMostOfTheInternet(c)
	return c
}

// bucketARN spells a bucket's ARN as it would be written out, and returns "" for any other value.
func (a *aws) bucketARN(v cty.Value) string {
	read, _ := eval.ReadOf(v)
	if name, _ := onlyStep(read.Path); name == "arn" && read.Instance.Addr.Kind != addrs.ModuleCall {
		if bucket, ok := strings.CutPrefix(a.patternOf(a.system.ThingOf(read.Instance)).name, "s3:"); ok {
			return "arn:aws:s3:::" + bucket
		}
	}
	return ""
}

// isFixedSource reports whether a glob fixes an account, an organisation, a bucket or an endpoint.
func isFixedSource(glob string) bool {
	fields := strings.SplitN(glob, ":", 6)
	if len(fields) == 6 && fields[0] == "arn" {
		bucket, _, _ := strings.Cut(fields[5], "/")
		return fields[4] != "" && !hasWildcard(fields[4]) || fields[4] == "" && !hasWildcard(bucket)
	}
	owner := glob[:strings.IndexAny(glob+"/", "/:")]
	return !hasWildcard(glob) || !hasWildcard(owner) && owner != "arn"
}

func isMostOfTheInternet(c *condition) bool {
	share := map[bool]float64{}
	for _, v := range c.values {
		if prefix := rangeOf(v.spelt); prefix.IsValid() {
			share[prefix.Addr().Is4()] += math.Pow(0.5, float64(prefix.Bits()))
		}
	}
	// All of IPv6 that is routed is an eighth of it.
	return share[true] >= 0.5 || share[false] >= 0.125
}
