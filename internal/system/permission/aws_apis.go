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
