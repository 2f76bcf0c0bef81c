package permission

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/system"
	words "github.com/refgraph/refgraph/internal/text"
)

// A text is a string of which parts may be unknown.
type text struct {
	// spelt has a symbol for each unknown part. It is for comparing, and may hold a secret.
	spelt string
	shown string
}

// symbols gives each unknown a character of its own, which two revisions share.
type symbols struct{ byMeaning map[string]rune }

// Symbols are taken from the planes for private use. The same characters in a policy get symbols too.
const (
	firstSymbol = 0xF0000
	lastSymbol  = 0x10FFFD
)

func newSymbols() *symbols { return &symbols{map[string]rune{}} }

func isSymbol(c rune) bool { return c >= firstSymbol }

func isKnown(spelt string) bool { return !strings.ContainsFunc(spelt, isSymbol) }

func (s *symbols) of(meaning string) string {
	c, seen := s.byMeaning[meaning]
	if !seen {
		c = min(firstSymbol+rune(len(s.byMeaning)), lastSymbol)
		s.byMeaning[meaning] = c
	}
	return string(c)
}

// escape spells known text.
func (s *symbols) escape(known string) string {
	if isKnown(known) {
		return known
	}
	var b strings.Builder
	for _, c := range known {
		if isSymbol(c) {
			b.WriteString(s.of("character " + string(c)))
		} else {
			b.WriteRune(c)
		}
	}
	return b.String()
}

// literal spells text in which * and ? are no wildcards.
func literal(spelt string) string { return noWildcards.Replace(spelt) }

var noWildcards = strings.NewReplacer("*", "\x00s", "?", "\x00q")

func (r *reader) text(v cty.Value) text { return text{r.spell(v), show(v)} }

func (r *reader) spell(v cty.Value) string {
	var b strings.Builder
	for _, part := range eval.Parts(v) {
		b.WriteString(r.spellPart(part))
	}
	return b.String()
}

func (r *reader) spellPart(part cty.Value) string {
	if known, ok := system.Known(part); ok {
		return r.symbols.escape(known)
	}
	term := eval.TermOf(part)
	if term == nil {
		return r.symbols.of(eval.Identity(part))
	}
	if spelt, seen := r.spelt[term]; seen {
		return spelt
	}
	r.spelt[term] = r.symbols.of(eval.Identity(part)) // for a term that is part of itself
	r.spelt[term] = r.spellUnknown(part)
	return r.spelt[term]
}

// spellUnknown names the instances in an unknown by their keys, so that it stays the same as they move.
func (r *reader) spellUnknown(part cty.Value) string {
	if read, ok := eval.ReadOf(part); ok {
		it := r.system.ThingOf(read.Instance)
		if name, isStep := onlyStep(read.Path); isStep && it.IsManaged() {
			return r.spellAttribute(it, name)
		}
		return r.symbols.of(r.keyOf(it) + read.Path.String())
	}
	if alias, isAlias := aliasIn(part); isAlias {
		return r.symbols.of("alias " + r.spell(alias))
	}
	operator, operands := eval.TermOf(part).Operation()
	if operator == "" {
		return r.symbols.of(eval.Identity(part))
	}
	meaning := []string{operator}
	for _, operand := range operands {
		meaning = append(meaning, r.spell(operand))
	}
	return r.symbols.of(strings.Join(meaning, "\x00"))
}

// spellAttribute spells what is configured, and else a symbol. An id may repeat an argument.
func (r *reader) spellAttribute(it *system.Thing, name string) string {
	if naming := namingOf(it.TypeName); name == "id" && naming != nil && naming.ID != "" {
		name = naming.ID
	}
	arguments := it.Instance.Arguments()
	if v, isSet := arguments[name]; isSet {
		return r.spell(v)
	}
	if inherited := it.Values(name, system.AnyBlock); len(inherited) == 1 {
		return r.spell(inherited[0])
	}
	symbol := r.symbols.of(r.keyOf(it) + "." + name)
	if prefix, isSet := arguments[name+"_prefix"]; isSet {
		return r.spell(prefix) + symbol
	}
	return symbol
}

func onlyStep(path addrs.Path) (string, bool) {
	if len(path) != 1 {
		return "", false
	}
	name, ok := path[0].(addrs.Name)
	return string(name), ok
}

// show returns text such as arn:aws:s3:::${var.name}/*. An unknown by itself has no braces.
func show(v cty.Value) string {
	parts := eval.Parts(v)
	if len(parts) == 1 && !eval.Hidden(v) && !v.IsKnown() {
		return origin(v)
	}
	return showParts(v, parts)
}

// showParts shows some of the parts of a value.
func showParts(whole cty.Value, parts []cty.Value) string {
	var b strings.Builder
	for _, part := range parts {
		known, ok := system.Known(part)
		switch {
		case eval.Hidden(whole):
			return eval.Show(whole)
		case eval.Hidden(part):
			b.WriteString(eval.Show(part))
		case ok:
			b.WriteString(known)
		default:
			b.WriteString("${" + origin(part) + "}")
		}
	}
	return b.String()
}

// rewriters holds the functions whose result would be mistaken for what they are given.
var rewriters = []string{"replace", "regex", "substr", "format", "split", "join"}

// aliasIn returns the text that a value looks up in a map which is not known, and is itself if it is not there.
func aliasIn(v cty.Value) (cty.Value, bool) {
	operator, operands := eval.TermOf(v).Operation()
	if operator != "lookup" || len(operands) != 3 || !eval.Showable(operands[2]) {
		return cty.NilVal, false
	}
	alias, _ := system.Known(operands[2])
	return operands[2], alias != ""
}

func origin(v cty.Value) string {
	if alias, isAlias := aliasIn(v); isAlias {
		return "lookup(…, " + eval.Show(alias) + ")"
	}
	origins := eval.Origins(v)
	if len(origins) == 0 {
		return eval.Show(v)
	}
	if function, _ := eval.TermOf(v).Operation(); slices.Contains(rewriters, function) {
		return function + "(" + words.Some(origins, 2, ", ") + ", …)"
	}
	return words.Some(origins, 2, ", ")
}

// after returns the parts that follow the first n bytes of their spelling.
func (r *reader) after(parts []cty.Value, n int) []cty.Value {
	for i, part := range parts {
		if n <= 0 {
			return parts[i:]
		}
		spelt := r.spellPart(part)
		if known, ok := system.Known(part); ok && n < len(spelt) && known == spelt {
			return append([]cty.Value{cty.StringVal(known[n:])}, parts[i+1:]...)
		}
		n -= len(spelt)
	}
	return nil
}
