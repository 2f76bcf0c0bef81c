package schema

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"
)

// Differences is a set of the ways in which two values can differ.
type Differences uint16

// The differences that providers are known to ignore.
const (
	LetterCase  Differences = 1 << iota // "tcp" and "TCP"; "West Europe" and "westeurope"
	Punctuation                         // spaces, a final dot, the layout and order of a document
	Qualifier                           // a name and a path that ends in it; "1.2" and "1.2.3"
	Order                               // of a list's elements
	Zero                                // an absent argument and its type's zero value
	Absence                             // an absent argument or block and any value
	Anything                            // any two values, as of a write-only argument
)

// MayIgnore reports whether the provider may plan no change between two values
// that differ. Both are wholly known, unmarked and of the field's type; an
// absent argument is a null, with no default put in its place.
func (f *Field) MayIgnore(before, after cty.Value) bool {
	return f != nil && f.byDirection(before, after) == 0 && f.Ignores.cover(before, after)
}

// Respells is MayIgnore for values that are both there, and differ only in their spelling.
func (f *Field) Respells(before, after cty.Value) bool {
	return (f.Ignores &^ (Zero | Absence | Anything)).cover(before, after)
}

func (d Differences) cover(a, b cty.Value) bool {
	switch {
	case d&Anything != 0:
		return true
	case d&Absence != 0 && (IsZero(a) || IsZero(b)), d&Zero != 0 && IsZero(a) && IsZero(b):
		return true
	case a.IsNull() || b.IsNull() || !a.Type().Equals(b.Type()):
		return a.IsNull() && b.IsNull()
	case a.Type() == cty.String:
		return d.coverStrings(a.AsString(), b.AsString())
	case a.Type().IsMapType():
		return maps.EqualFunc(a.AsValueMap(), b.AsValueMap(), d.cover)
	case a.Type().IsSetType(), a.Type().IsListType() && d&Order != 0:
		return d.coverAll(a.AsValueSlice(), b.AsValueSlice()) && d.coverAll(b.AsValueSlice(), a.AsValueSlice())
	case a.Type().IsListType():
		return slices.EqualFunc(a.AsValueSlice(), b.AsValueSlice(), d.cover)
	}
	return a.RawEquals(b)
}

// coverAll reports whether each of these matches one of those.
func (d Differences) coverAll(these, those []cty.Value) bool {
	for _, v := range these {
		if !slices.ContainsFunc(those, func(other cty.Value) bool { return d.cover(v, other) }) {
			return false
		}
	}
	return true
}

func (d Differences) coverStrings(a, b string) bool {
	if mayMeanTheSame(a, b) || d&Punctuation != 0 && mayBeOneDocument(a, b) {
		return true
	}
	if d&LetterCase != 0 {
		a, b = fold(a), fold(b)
	}
	if len(a) > len(b) {
		a, b = b, a
	}
	return a == b || d&LetterCase != 0 && mayMeanTheSame(a, b) ||
		d&Punctuation != 0 && slices.Equal(words(a), words(b)) ||
		d&Qualifier != 0 && (strings.HasSuffix(b, "/"+a) || strings.HasPrefix(b, a+".") || strings.HasPrefix(b, a+"-"))
}

func fold(s string) string { return strings.ToLower(strings.ReplaceAll(s, " ", "")) }

// words returns the words of s: sorted where it is a JSON document, whose
// members and statements a provider may reorder.
func words(s string) []string {
	list := strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '*' })
	if strings.HasPrefix(strings.TrimSpace(s), "{") {
		slices.Sort(list)
	}
	return list
}

// IsSomething reports whether v is wholly known, and not [IsZero].
func IsSomething(v cty.Value) bool {
	v, _ = v.Unmark()
	return v.IsWhollyKnown() && !IsZero(v)
}

// IsZero reports whether v, which is unmarked, is null, "", 0, false or an
// empty collection.
func IsZero(v cty.Value) bool {
	switch {
	case !v.IsKnown():
		return false
	case v.IsNull():
		return true
	case v.CanIterateElements():
		return v.LengthInt() == 0
	}
	return v.RawEquals(cty.StringVal("")) || v.RawEquals(cty.Zero) || v.RawEquals(cty.False)
}
