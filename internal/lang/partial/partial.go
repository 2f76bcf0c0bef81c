// Package partial handles text of which only parts are known, such as the name
// of a file or of a state.
//
// A hole is a stretch that is not known, and may be empty. It is written as a
// control character, which no such name needs, so a partial text is a string
// that can be joined, cut and cleaned as any other.
package partial

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/refgraph/refgraph/internal/config"
)

// The kinds of hole say why a stretch is not known. This package treats them alike.
const (
	Hole    = "\x00" // it cannot be worked out
	Unset   = "\x01" // a root variable has no value
	Variant = "\x02" // a workspace, a number, or another value for a variable that has one

	// Holes holds every kind, for [strings.IndexAny] and its like.
	Holes = Hole + Unset + Variant
)

// Of returns a value as text. What is unknown, null, marked or not primitive is a [Hole].
func Of(v cty.Value) string {
	if !v.IsKnown() || v.IsNull() || v.IsMarked() || config.HugeNumber(v) {
		return Hole
	}
	text, err := convert.Convert(v, cty.String)
	if err != nil {
		return Hole
	}
	return text.AsString()
}

// Known reports whether a text has no hole.
func Known(text string) bool { return !strings.ContainsAny(text, Holes) }

// Fill replaces every hole.
func Fill(text, with string) string { return strings.Join(split(text), with) }

var oneKind = strings.NewReplacer(Unset, Hole, Variant, Hole)

// split returns the known stretches, which are one more than the holes.
func split(text string) []string { return strings.Split(oneKind.Replace(text), Hole) }

// MayEqual reports whether two partial texts can stand for one text.
func MayEqual(a, b string) bool {
	if Known(a) {
		a, b = b, a
	}
	if Known(a) {
		return a == b
	}
	x := split(a)
	first, last := x[0], x[len(x)-1]
	if !Known(b) {
		y := split(b)
		startsAgree := strings.HasPrefix(first, y[0]) || strings.HasPrefix(y[0], first)
		endsAgree := strings.HasSuffix(last, y[len(y)-1]) || strings.HasSuffix(y[len(y)-1], last)
		return startsAgree && endsAgree
	}
	rest, fits := strings.CutPrefix(b, first)
	for _, middle := range x[1 : len(x)-1] {
		if fits {
			_, rest, fits = strings.Cut(rest, middle)
		}
	}
	return fits && strings.HasSuffix(rest, last)
}

// Filling returns what fills the one hole of a text to give a known name, or "".
func Filling(text, name string) string {
	known := split(text)
	if len(known) != 2 || !Known(name) || !MayEqual(text, name) {
		return ""
	}
	return name[len(known[0]) : len(name)-len(known[1])]
}

// FirstFillings returns all that can fill the first hole of a text, so that it may be a known name.
func FirstFillings(text, name string) (fillings []string) {
	before, after, hasHole := strings.Cut(oneKind.Replace(text), Hole)
	rest, fits := strings.CutPrefix(name, before)
	if !hasHole || !fits || !MayEqual(text, name) {
		return nil
	}
	for end := range rest + " " { // each start of a character, and the end
		if MayEqual(after, rest[end:]) {
			fillings = append(fillings, rest[:end])
		}
	}
	return fillings
}
