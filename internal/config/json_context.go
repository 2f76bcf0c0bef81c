package config

// A reading is how the strings of a JSON value are taken.
type reading int

const (
	asTemplate reading = iota
	asBare             // native syntax without ${}
	asLiteral
)

// A jsonContext tells the blocks of a JSON body from its arguments, as far as
// the language itself does.
type jsonContext struct {
	blocks  map[string]jsonBlock
	special map[string]reading
	strings reading
	open    bool // a provider defines the other names, so they may be blocks
}

type jsonBlock struct {
	labels  int
	context *jsonContext
}

var jsonTop, jsonNested = jsonContexts()

func jsonContexts() (top, nested *jsonContext) {
	type blocks = map[string]jsonBlock
	special := map[string]reading{}
	for _, name := range []string{"depends_on", "provider", "providers", "ignore_changes", "replace_triggered_by", "from", "to", "actions", "events"} {
		special[name] = asBare
	}
	only := func(names ...string) map[string]reading {
		some := map[string]reading{}
		for _, name := range names {
			some[name] = special[name]
		}
		return some
	}
	special["description"], special["deprecated"], special["default"], special["alias"] = asLiteral, asLiteral, asLiteral, asLiteral
	special["type"], special["iterator"] = asBare, asBare

	plain := jsonBlock{0, &jsonContext{}}
	nested = &jsonContext{open: true}
	dynamic := jsonBlock{1, &jsonContext{blocks: blocks{"content": {0, nested}}, special: only("iterator")}}
	nested.blocks = blocks{"dynamic": dynamic}
	escape := jsonBlock{0, nested}
	lifecycle := jsonBlock{0, &jsonContext{
		blocks:  blocks{"precondition": plain, "postcondition": plain, "action_trigger": {0, &jsonContext{special: only("actions", "events")}}},
		special: only("ignore_changes", "replace_triggered_by"),
	}}
	provisioner := jsonBlock{1, &jsonContext{blocks: blocks{"connection": plain, "_": escape, "dynamic": dynamic}}}
	meta := func(more blocks) *jsonContext {
		more["lifecycle"], more["_"], more["dynamic"] = lifecycle, escape, dynamic
		return &jsonContext{blocks: more, special: only("depends_on", "provider"), open: true}
	}
	data := jsonBlock{2, meta(blocks{})}
	literal := &jsonContext{strings: asLiteral}
	return &jsonContext{blocks: blocks{
		"resource":  {2, meta(blocks{"provisioner": provisioner, "connection": plain})},
		"data":      data,
		"ephemeral": data,
		"action":    {2, meta(blocks{"config": {0, nested}})},
		"variable":  {1, &jsonContext{blocks: blocks{"validation": plain}, special: only("type", "default", "description", "deprecated")}},
		"output":    {1, &jsonContext{blocks: blocks{"precondition": plain}, special: only("type", "depends_on", "description", "deprecated")}},
		"locals":    plain,
		"module":    {1, &jsonContext{blocks: blocks{"lifecycle": lifecycle, "_": plain}, special: only("depends_on", "providers")}},
		"provider":  {1, &jsonContext{blocks: blocks{"_": escape, "dynamic": dynamic}, special: only("alias"), open: true}},
		"check":     {1, &jsonContext{blocks: blocks{"assert": plain, "data": data}}},
		"import":    {0, &jsonContext{special: only("to", "provider")}},
		"moved":     {0, &jsonContext{special: only("from", "to")}},
		"removed":   {0, &jsonContext{blocks: blocks{"lifecycle": plain, "provisioner": provisioner, "connection": plain}, special: only("from")}},
		"terraform": {0, &jsonContext{blocks: blocks{
			"required_providers": {0, literal}, "backend": {1, plain.context}, "cloud": plain, "provider_meta": {1, literal}, "encryption": plain,
		}}},
	}}, nested
}
