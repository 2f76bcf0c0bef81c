package permission

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/tables"
)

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
	types := a.table.Parts["bucket"].On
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
