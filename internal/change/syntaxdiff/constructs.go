package syntaxdiff

import "github.com/refgraph/refgraph/addrs"

// A meaning is what refgraph can say of an edit to an argument or a block.
type meaning int

const (
	// unmodelled is the zero value, so that it is the meaning of all that is not listed.
	unmodelled meaning = iota
	// unmodelledInPlace is unmodelled where a block that stays is edited. The plan
	// accounts for it where the block comes or goes.
	unmodelledInPlace
	planned
	noEffect // it describes, checks or orders
)

// A grammar says what each name in one type of block means.
type grammar struct {
	arguments map[string]meaning
	blocks    map[string]*grammar // nil for one that is unmodelled whole
	// The meanings of the other names, which a provider, a backend or a module may define.
	otherArguments, otherBlocks meaning
}

type (
	arguments = map[string]meaning
	blocks    = map[string]*grammar
)

// topLevel is the language of Terraform and OpenTofu. Its unmodelled rows only
// record what the tools have: an unlisted name means the same.
var topLevel = &grammar{blocks: blocks{
	"terraform": {
		arguments: arguments{"required_version": noEffect, "experiments": unmodelled, "language": unmodelled},
		blocks: blocks{
			"required_providers": {otherArguments: planned},
			"backend":            allPlanned,
			"cloud":              allPlanned,
			// These two only add to the User-Agent of a provider's requests.
			"provider_meta": {arguments: arguments{"module_name": noEffect, "user_agent": noEffect}},
			"encryption":    nil,
			"state_store":   nil,
		},
	},
	"language": {
		arguments: arguments{"edition": unmodelled, "experiments": unmodelled},
		blocks:    blocks{"compatible_with": {otherArguments: noEffect}},
	},
	"provider": allPlanned,
	"locals":   {otherArguments: planned},
	"variable": {
		arguments: arguments{
			"default": planned, "type": planned, "nullable": planned, "sensitive": planned, "ephemeral": planned,
			"description": noEffect, "deprecated": noEffect, "const": noEffect,
		},
		blocks: blocks{"validation": condition},
	},
	"output": {
		arguments: arguments{
			"value": planned, "type": planned, "sensitive": planned, "ephemeral": planned, "depends_on": planned,
			"description": noEffect, "deprecated": noEffect,
		},
		blocks: blocks{"precondition": condition},
	},
	"module": {
		arguments: arguments{
			"source": planned, "version": planned, "count": planned, "for_each": planned, "providers": planned, "depends_on": planned,
			"ignore_nested_deprecations": noEffect,
		},
		blocks:         blocks{"lifecycle": {arguments: arguments{"enabled": planned}}, "_": {otherArguments: planned}},
		otherArguments: planned,
	},
	"resource": {
		arguments: arguments{"count": planned, "for_each": planned, "provider": planned, "depends_on": noEffect},
		blocks: blocks{
			"lifecycle": {
				arguments: arguments{
					"enabled": planned, "ignore_changes": planned, "replace_triggered_by": planned,
					"create_before_destroy": planned, "prevent_destroy": planned, "destroy": planned,
				},
				blocks: blocks{"precondition": condition, "postcondition": condition, "action_trigger": nil},
			},
			"provisioner": provisioner,
			"connection":  connection,
		},
		otherArguments: planned, otherBlocks: planned,
	},
	"data":      readOnlyResource,
	"ephemeral": readOnlyResource,
	"action":    nil,
	"check":     {blocks: blocks{"assert": condition, "data": readOnlyResource}},
	"moved":     {arguments: arguments{"from": planned, "to": planned}},
	"removed": {
		arguments: arguments{"from": planned},
		blocks:    blocks{"lifecycle": {arguments: arguments{"destroy": planned}}, "provisioner": provisioner, "connection": connection},
	},
	"import": {arguments: arguments{
		"to": planned, "for_each": planned, "id": unmodelledInPlace, "identity": unmodelledInPlace, "provider": unmodelledInPlace,
	}},
}}

// The grammars that several blocks share.
var (
	allPlanned = &grammar{otherArguments: planned, otherBlocks: planned}
	condition  = &grammar{arguments: arguments{"condition": noEffect, "error_message": noEffect}}
	connection = &grammar{otherArguments: noEffect}
	// A provisioner runs only with a creation or a destruction, which is planned anyway.
	provisioner = &grammar{blocks: blocks{"connection": connection, "lifecycle": nil}, otherArguments: noEffect, otherBlocks: noEffect}

	readOnlyResource = &grammar{
		arguments: arguments{"count": planned, "for_each": planned, "provider": planned, "depends_on": planned},
		blocks: blocks{"lifecycle": {
			arguments: arguments{"enabled": planned},
			blocks:    blocks{"precondition": condition, "postcondition": condition},
		}},
		otherArguments: planned, otherBlocks: planned,
	}
)

// blockTypes holds the type of the block that declares each kind of object. A
// local or a file is only a value.
var blockTypes = map[addrs.Kind]string{
	addrs.Resource: "resource", addrs.Data: "data", addrs.Ephemeral: "ephemeral", addrs.Action: "action",
	addrs.Variable: "variable", addrs.Output: "output", addrs.ModuleCall: "module",
	addrs.Provider: "provider", addrs.Check: "check", addrs.Import: "import",
}
