// Package unknowns names what refgraph cannot tell.
//
// An [Unknown] is one such thing, with a place and a remedy. Unknown values
// carry those that they come from, and a plan names those that leave an action
// only possible. An edit whose effect cannot be planned is an unknown with no action.
package unknowns

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/internal/text"
)

// A Kind is a kind of unknown.
type Kind string

// The kinds, spelt as in the JSON format.
const (
	Module      Kind = "module"      // one that is not on disk, or which version of it is deployed
	Variable    Kind = "variable"    // a root variable
	Workspace   Kind = "workspace"   // the one that is selected
	Environment Kind = "environment" // an environment variable
	Data        Kind = "data"        // a data source's result
	Computed    Kind = "computed"    // what a provider sets, or a function gives anew in each plan
	Command     Kind = "command"     // run_cmd and its kin
	Provider    Kind = "provider"    // its facts or rules, or what its new version or configuration plans
	File        Kind = "file"        // one that no root is known to read, or that cannot be read
	Unsupported Kind = "unsupported" // a block, an argument or a function that is not modelled
	State       Kind = "state"       // what an import or a read of a state will find
	Tool        Kind = "tool"        // whether Terraform or OpenTofu runs it
	Budget      Kind = "budget"      // a value that was too costly
)

// An Unknown is one thing that refgraph cannot tell. No part of it holds a value.
type Unknown struct {
	Kind Kind
	// Name tells it from others of its kind in one directory, such as var.region or STAGE.
	Name string
	// Summary says what is not known, and Remedy what to do. Where one is zero, the kind's stands in.
	Summary, Remedy text.Sentence
	// Range is zero where it has no place.
	Range  hcl.Range
	InBase bool
	// Renewed says that it belongs to something which is certain to be made anew, so it is all but sure to differ.
	Renewed bool
	// EveryPlan says that it has another value in every plan, with or without an edit.
	EveryPlan bool
}

const (
	realPlan = "Run a real plan."
	settings = "Run %s, or give it in %s."
)

// wording holds each kind's summary, with %s for the name, and its remedy.
var wording = map[Kind]struct {
	summary string
	remedy  text.Sentence
}{
	Module:      {"%s is not on disk", text.Sentencef("Give %s.", "--fetch")},
	Variable:    {"%s has no value in the repository", text.Sentencef("Name its var file or its value in %s.", ".refgraph.hcl")},
	Workspace:   {"Nothing says which values %s has", text.Sentencef(settings, "refgraph init", ".refgraph.hcl")},
	Environment: {"The environment variable %s is not known", text.Sentencef(settings, "refgraph init", ".refgraph.hcl")},
	Data:        {"What %s reads is not known", text.Sentencef(realPlan)},
	Computed:    {"%s is set by its provider", text.Sentencef(realPlan)},
	Command:     {"What %s gives is not known", text.Sentencef(realPlan)},
	Provider:    {"How %s plans this is not known", text.Sentencef(realPlan)},
	File:        {"%s cannot be read", text.Sentencef("Mend the file, or run a real plan.")},
	Unsupported: {"refgraph does not model %s", text.Sentencef(realPlan)},
	State:       {"What %s will find is not known", text.Sentencef(realPlan)},
	Tool:        {"Terraform and OpenTofu differ on %s", text.Sentencef(realPlan)},
	Budget:      {"%s is too costly to evaluate", text.Sentencef(realPlan)},
}

// Worded returns the unknown with a summary and a remedy.
func (u Unknown) Worded() Unknown {
	if u.Summary.String() == "" {
		u.Summary = text.Sentencef(wording[u.Kind].summary, u.Name)
	}
	if u.Remedy.String() == "" {
		u.Remedy = wording[u.Kind].remedy
	}
	return u
}

// Distinct sorts some unknowns, and keeps the first of those that are one. It reuses its argument.
func Distinct(all []Unknown) []Unknown {
	compare := func(a, b Unknown) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Range.Filename, b.Range.Filename))
	}
	slices.SortStableFunc(all, compare)
	return slices.CompactFunc(all, func(a, b Unknown) bool { return compare(a, b) == 0 })
}

// OfWorkspace returns the unknown for a read of the workspace.
func OfWorkspace(at hcl.Range) Unknown {
	return Unknown{Kind: Workspace, Name: "terraform.workspace", Range: at}
}
