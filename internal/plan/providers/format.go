package providers

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/refgraph/refgraph/internal/config/schema"
)

// The text of a type is a list of blocks, each ended by an empty line. Equal blocks
// are written once, before those that hold them, so the resource's own is last.
// A block has a line for each field, with these columns between spaces:
//
//	name
//	type     cty's JSON, or a nesting mode, ":" and the number of a block
//	flags    the letters of flags, replacements and differences
//	default  JSON; missing where it is not known
//
// A tab and a JSON object follow where the field has [schema.Rules].

var nestings = []string{schema.Single: "single", schema.List: "list", schema.SetOf: "set", schema.Map: "map"}

const (
	flagLetters        = "bBarwcsziktue"
	replacementLetters = "-=?!"    // by schema.Replacement
	differenceLetters  = "CPQOZA*" // by bit of schema.Differences
)

// flags returns the flags of f, in the order of flagLetters.
func flags(f *schema.Field) []*bool {
	return []*bool{
		&f.IsBlock, &f.AsBlocks, &f.Argument, &f.Required, &f.WriteOnly, &f.Computed, &f.Sensitive,
		&f.ZeroIsAbsent, &f.Inert, &f.KnownAtPlan, &f.Stable, &f.Kept, &f.EffectsKnown,
	}
}

// encode returns the text of a type.
func encode(b *schema.Block) []byte {
	e := encoder{numbers: map[string]int{}}
	e.block(b)
	return []byte(e.text.String())
}

type encoder struct {
	text    strings.Builder
	numbers map[string]int // of the blocks written, by their text
}

// block writes b unless its like is written, and returns its number.
func (e *encoder) block(b *schema.Block) int {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(b.Fields)) {
		text.WriteString(name + " " + e.field(b.Fields[name]) + "\n")
	}
	number, ok := e.numbers[text.String()]
	if !ok {
		number = len(e.numbers)
		e.numbers[text.String()] = number
		e.text.WriteString(text.String() + "\n")
	}
	return number
}

func (e *encoder) field(f *schema.Field) string {
	var line []byte
	if f.Block != nil {
		line = fmt.Appendf(nil, "%s:%d", nestings[f.Nesting], e.block(f.Block))
	} else {
		line = must(ctyjson.MarshalType(f.Type))
	}
	line = append(line, ' ', replacementLetters[f.Replaces])
	for i, flag := range flags(f) {
		if *flag {
			line = append(line, flagLetters[i])
		}
	}
	for i := range len(differenceLetters) {
		if f.Ignores&(1<<i) != 0 {
			line = append(line, differenceLetters[i])
		}
	}
	switch {
	case f.Default == cty.NilVal:
	case f.Default.IsNull():
		line = append(line, " null"...)
	default:
		line = fmt.Appendf(line, " %s", must(ctyjson.Marshal(f.Default, f.Type)))
	}
	if rules := must(json.Marshal(f.Rules)); string(rules) != "{}" {
		line = fmt.Appendf(line, "\t%s", rules)
	}
	return string(line)
}

func decode(entry string) (*schema.Block, error) {
	var blocks []*schema.Block
	fields := map[string]*schema.Field{}
	for line := range strings.Lines(entry) {
		if line == "\n" {
			blocks = append(blocks, &schema.Block{Fields: fields})
			fields = map[string]*schema.Field{}
			continue
		}
		line, rules, hasRules := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		columns := strings.SplitN(line, " ", 4)
		f, err := decodeField(columns[1], columns[2], blocks)
		if err == nil && len(columns) == 4 {
			f.Default, err = ctyjson.Unmarshal([]byte(columns[3]), f.Type)
		}
		if err == nil && hasRules {
			err = json.Unmarshal([]byte(rules), &f.Rules)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", columns[0], err)
		}
		fields[columns[0]] = f
	}
	return blocks[len(blocks)-1], nil
}

// commonTypes spares nearly every field the JSON decoder.
var commonTypes = map[string]cty.Type{
	`"string"`: cty.String, `"number"`: cty.Number, `"bool"`: cty.Bool,
	`["list","string"]`: cty.List(cty.String), `["set","string"]`: cty.Set(cty.String), `["map","string"]`: cty.Map(cty.String),
}

func decodeField(typ, letters string, blocks []*schema.Block) (*schema.Field, error) {
	f := &schema.Field{}
	mode, number, _ := strings.Cut(typ, ":")
	if nesting := slices.Index(nestings, mode); nesting > 0 {
		i, err := strconv.Atoi(number)
		if err != nil {
			return nil, err
		}
		f = schema.Nested(schema.Nesting(nesting), blocks[i], strings.Contains(letters, "b"))
	} else if common, ok := commonTypes[typ]; ok {
		f.Type = common
	} else if err := f.Type.UnmarshalJSON([]byte(typ)); err != nil {
		return nil, err
	}
	f.Replaces = schema.Replacement(strings.IndexByte(replacementLetters, letters[0]))
	for i, flag := range flags(f) {
		*flag = strings.IndexByte(letters, flagLetters[i]) >= 0
	}
	for i := range len(differenceLetters) {
		if strings.IndexByte(letters, differenceLetters[i]) >= 0 {
			f.Ignores |= 1 << i
		}
	}
	return f, nil
}
