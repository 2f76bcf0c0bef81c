package permission

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// readAPIs grants the methods of REST APIs that ask for no authorisation. Where an API has a policy, that must allow them too.
func (a *aws) readAPIs() {
	method := a.table.Parts["api method"].Arguments
	invoke := a.actionOf(cty.StringVal("execute-api:Invoke"))
	for _, it := range a.ofType(a.table.Parts["api method"].On) {
		s := source{Thing: it}
		unless := map[string]string{method["verb"]: "OPTIONS", method["key"]: "true"}
		open := a.judge(s, tables.Selector{When: map[string]string{method["authorisation"]: "NONE"}, Unless: unless})
		signed := a.judge(s, tables.Selector{When: map[string]string{method["authorisation"]: "AWS_IAM"}})
		for _, api := range a.holders(it, map[string]string{method["api"]: a.table.Parts["api"].On}) {
			policy, hasPolicy := a.withPolicy[api.thing]
			when := api.when.and(a.existence(it)...)
			switch {
			case open.picks:
				when = when.and(open.doubts...)
			case signed.picks && hasPolicy:
				when = when.and(setting("with any AWS account", false))
			default:
				continue
			}
			verb, path := a.methodOf(s)
			// A policy names a method by its stage, its verb and its path.
			to := api.at(text{"/*/" + strings.Replace(verb.spelt, "ANY", "*", 1) + path.spelt, " " + verb.shown + " " + path.shown})
			door := &rule{box: box{set{every()}, set{invoke}, set{to}, when}, via: []*system.Thing{it}}
			if !hasPolicy || api.thing == nil {
				a.grantOn(it.TypeName, door)
				continue
			}
			for _, r := range policy {
				if r.from[0].isEvery() && r.meets(&door.box) {
					a.grantOn(it.TypeName, &rule{box: box{door.from, door.action, door.to, when.and(r.when...)}, via: slices.Concat(door.via, r.via)})
				}
			}
		}
	}
	described := a.table.Parts["api by document"]
	for _, it := range a.ofType(described.On) {
		for _, v := range valuesOf(it, described.Arguments["document"]) {
			u := unknownAbout(it, unknowns.Unsupported, "The routes in the OpenAPI document of %s are not read", "Check that each has a security scheme.")
			a.unread = append(a.unread, &unread{a.patternOf(it).id(), eval.Identity(v), true, []system.Unknown{u}})
		}
	}
}

// hasMethods reports whether a thing is an API whose methods decide what its policy opens to everybody.
func (a *aws) hasMethods(it *system.Thing) bool {
	return a.is("api", it) && slices.ContainsFunc(it.Readers, func(l *system.Link) bool { return a.is("api method", l.From) })
}

// maxSteps is the most that the path of a method is followed for, as its resources could form a circle.
const maxSteps = 32

func (a *aws) methodOf(method source) (verb, path text) {
	resource := a.table.Parts["api resource"]
	if verbs := a.fill(method, "{"+a.table.Parts["api method"].Arguments["verb"]+"}"); len(verbs) > 0 {
		verb = verbs[0]
	}
	at, step := method.Thing, a.table.Parts["api method"].Arguments["resource"]
	for range maxSteps {
		ends := at.Follow(system.AnyBlock, tables.Path(step))
		if len(ends) != 1 || !a.is("api resource", ends[0].To) {
			break
		}
		at, step = ends[0].To, resource.Arguments["parent"]
		for _, name := range a.fill(source{Thing: at}, "/{"+resource.Arguments["name"]+"}") {
			if strings.HasPrefix(name.spelt, "/{") {
				name.spelt = "/*"
			}
			path = text{name.spelt + path.spelt, name.shown + path.shown}
		}
	}
	if path.spelt == "" {
		return verb, text{"/", "/"}
	}
	return verb, path
}

// actionsOfMethods gives what a CDN asks of a bucket for a viewer's request.
var actionsOfMethods = map[string]string{"GET": "s3:GetObject", "PUT": "s3:PutObject", "DELETE": "s3:DeleteObject"}

// readCDNs lets anyone do, through a distribution, what a bucket lets that do.
func (a *aws) readCDNs() {
	cdn := a.table.Parts["cdn"]
	argument := func(word string) string {
		whole := cdn.Arguments[word]
		return whole[strings.Index(whole, ".")+1:]
	}
	for _, it := range a.ofType(cdn.On) {
		enabled := a.judge(source{Thing: it}, tables.Selector{Unless: map[string]string{argument("enabled"): "false"}})
		if !enabled.picks {
			continue
		}
		through := &condition{key: "through " + a.keyOf(it), label: "through " + it.Address}
		for _, block := range valuesOf(it, argument("origins")) {
			origin := source{it, block}
			for _, bucket := range a.bucketsOf(origin, argument("origin's host")) {
				to := bucket.at(text{"/*", "/*"})
				for _, path := range a.fill(origin, "{"+argument("origin's path")+"}/*") {
					to = bucket.at(path)
				}
				when := bucket.when.and(through).and(enabled.doubts...).and(a.existence(it)...).and(a.provisos(it, argument("origins"), block)...)
				for _, action := range a.unsignedActions(origin, argument) {
					asked := box{set{every()}, set{action.pattern}, set{to}, when.and(action.when...)}
					for _, r := range a.withPolicy[bucket.thing] {
						if a.isFor(r, origin, argument) && r.action.meets(asked.action) && r.to.meets(asked.to) {
							b := box{asked.from, asked.action.meet(r.action), asked.to.meet(r.to), asked.when.and(r.when.unknown()...)}
							a.grants = append(a.grants, &rule{box: b, except: r.except, via: append([]*system.Thing{it}, r.via...)})
						}
					}
				}
			}
		}
	}
}

// bucketsOf returns those that an origin's host names, by an attribute or written out.
func (a *aws) bucketsOf(origin source, argument string) (found []named) {
	types := a.table.Parts["blocked by account"].On
	for _, v := range origin.set(argument) {
		if name, _, isBucket := strings.Cut(a.spell(v), ".s3."); isBucket {
			things, _ := a.byARN(origin.Thing, arn{name: "s3:" + name})
			for _, it := range things {
				found = append(found, named{a.patternOf(it), a.existence(it)})
			}
			continue
		}
		found = append(found, a.things(a.patternOf, origin.Thing, argument, argument, types, v)...)
	}
	return found
}

// unsignedActions returns what viewers with no signed URL can have asked of an origin.
func (a *aws) unsignedActions(origin source, argument func(string) string) (actions []named) {
	var ids, others []string
	for _, v := range origin.values(argument("origin's id")) {
		ids = append(ids, a.spell(v))
	}
	for _, v := range valuesOf(origin.Thing, argument("origins")+"."+argument("origin's id")) {
		others = append(others, a.spell(v))
	}
	for _, block := range slices.Concat(valuesOf(origin.Thing, argument("behaviour")), valuesOf(origin.Thing, argument("more behaviours"))) {
		behaviour := source{origin.Thing, block}
		// A target that is no origin is a group of them.
		leadsHere := slices.ContainsFunc(behaviour.values(argument("behaviour's origin")), func(v cty.Value) bool {
			return slices.Contains(ids, a.spell(v)) || !slices.Contains(others, a.spell(v))
		})
		unsigned := a.judge(behaviour, tables.Selector{Unless: map[string]string{argument("behaviour's keys"): "*", argument("behaviour's signers"): "*"}})
		if !leadsHere || !unsigned.picks {
			continue
		}
		for _, method := range []string{"GET", "PUT", "DELETE"} {
			allowed := a.judge(behaviour, tables.Selector{When: map[string]string{argument("behaviour's methods"): method}})
			if method == "GET" {
				allowed = verdict{picks: true}
			}
			if allowed.picks {
				actions = append(actions, named{a.actionOf(cty.StringVal(actionsOfMethods[method])), unsigned.doubts.and(allowed.doubts...)})
			}
		}
	}
	return actions
}

// isFor reports whether a grant of a bucket's policy is for the requests that a distribution makes to an origin.
func (a *aws) isFor(r *rule, origin source, argument func(string) string) bool {
	from := r.from[0]
	if a.is("cdn identity", from.thing) || strings.Contains(from.name, "CloudFront Origin Access Identity") {
		return slices.ContainsFunc(origin.set(argument("origin's identity")), func(v cty.Value) bool {
			return from.key == "" || slices.ContainsFunc(eval.Reads(v), func(read eval.Read) bool { return read.Instance == from.thing.Instance }) || len(eval.Reads(v)) == 0
		})
	}
	if from.name != "cloudfront.amazonaws.com" || len(origin.set(argument("origin's control"))) == 0 {
		return false
	}
	// Its conditions may name other distributions only.
	isOf := func(it *system.Thing, v text) bool {
		return strings.Contains(v.spelt, a.spellAttribute(it, "arn")) || strings.Contains(v.spelt, a.spellAttribute(it, "id"))
	}
	return !slices.ContainsFunc(r.when, func(c *condition) bool {
		return c.key == "aws:sourcearn" && !c.test.negated && !slices.ContainsFunc(c.values, func(v text) bool {
			return isOf(origin.Thing, v) || !slices.ContainsFunc(a.byType[origin.TypeName], func(other *system.Thing) bool { return isOf(other, v) })
		})
	})
}

// applyAccountBlocks takes away what an account's own block keeps the buckets of its provider's configuration from granting.
func (a *aws) applyAccountBlocks() {
	part := a.table.Parts["account block"]
	for _, block := range a.ofType(part.On) {
		a.grants = slices.DeleteFunc(a.grants, func(r *rule) bool {
			bucket := r.to[0].thing
			if !r.isFromAnyone() || !a.is("blocked by account", bucket) || a.is("cdn", r.via[0]) || !inOneAccount(block, bucket) {
				return false
			}
			setting := part.Arguments["acls"]
			if slices.ContainsFunc(a.withPolicy[bucket], func(own *rule) bool { return own.action[0] == r.action[0] }) {
				setting = part.Arguments["policy"]
			}
			v := a.judge(source{Thing: block}, tables.Selector{When: map[string]string{setting: "true"}})
			doubts := v.doubts.and(a.existence(block)...)
			r.via = slices.Concat(r.via, []*system.Thing{block})
			if v.picks {
				r.when = r.when.and(doubts...)
			}
			return v.picks && len(doubts) == 0
		})
	}
}

// inOneAccount reports whether two things surely are.
func inOneAccount(x, y *system.Thing) bool {
	if accounts := accountsOf(x); len(accounts) == 1 && slices.Equal(accounts, accountsOf(y)) {
		return true
	}
	return x.Root == y.Root && eval.Same(x.Instance.Provider(), y.Instance.Provider())
}
