package findings

import (
	"slices"
	"strings"
	"unicode"

	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/states"
	"github.com/refgraph/refgraph/internal/system/claims"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// Few roots state their account, so much here goes by signs. Each only ever withholds a finding.
var (
	stageWords  = strings.Fields("dev development test testing qa uat integration stage staging stg preprod nonprod prod production prd sandbox demo")
	regionWords = strings.Fields("east west north south central eastus westus westeurope northeurope us eu europe asia ap")
	// Each directory in one of these folders is a place of its own.
	placeFolders = strings.Fields("accounts projects subscriptions tenants regions clusters envs environments stages")
	sampleWords  = strings.Fields("example examples sample samples fixture fixtures template templates tests module modules")
)

// wordsIn returns those of some words that a directory's path holds.
func wordsIn(dir string, wanted []string) []string {
	words := strings.FieldsFunc(strings.ToLower(dir), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(wanted, word) })
}

// placeOf returns the parts of a root's path that seem to say where it is applied.
func placeOf(dir string) []string {
	place := wordsIn(dir, slices.Concat(stageWords, regionWords))
	folders := strings.Split(dir, "/")
	for i, folder := range folders[1:] {
		if slices.Contains(placeFolders, folders[i]) {
			place = append(place, folder)
		}
	}
	return place
}

// mayMeet reports whether, going by their names, two runs of different roots may both be applied where a claim counts.
func mayMeet(a, b roots.Run, claim *claims.Claim) bool {
	switch {
	case a.Dir == b.Dir, len(wordsIn(a.Dir+" "+b.Dir, sampleWords)) > 0:
		return false
	case len(claim.Unstated) > 0:
		return a.Environment == b.Environment && slices.Equal(placeOf(a.Dir), placeOf(b.Dir))
	}
	return a.Environment == b.Environment || a.Environment == roots.DefaultEnvironment || b.Environment == roots.DefaultEnvironment
}

// areApart reports whether two runs show that they differ in what neither states, given their clashes in the head and in the base.
func (s *search) areApart(a, b roots.Run, head, base []clash) bool {
	sharedAName := slices.ContainsFunc(base, func(x clash) bool { return x.new.Thing.Section == tables.Names })
	runOneModule := slices.ContainsFunc(head, func(x clash) bool { return x.new.Range == x.other.Range })
	copied := slices.DeleteFunc(slices.Clone(head), func(x clash) bool { return x.new.Holder.Compare(x.other.Holder) != 0 })
	areCopies := len(Grouped(copied, func(x clash) string { return x.new.Holder.Unkeyed().String() })) > 1
	return sharedAName || runOneModule || areCopies || !states.InOneStore(s.pair.Head, a, b)
}
