package providers

import (
	_ "embed"
	"maps"
	"strings"
	"sync"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/refgraph/refgraph/internal/config/schema"
)

// filled.txt lists what a cloud's API gives an argument that is left out, which
// no offline plan shows. A line holds a resource type and pairs of PATH=JSON.
//
//go:embed filled.txt
var filledText string

var filled = sync.OnceValue(func() map[string][]string { return wordsByType(filledText) })

// wordsByType returns the words of each line, under its first.
func wordsByType(text string) map[string][]string {
	byType := map[string][]string{}
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		byType[words[0]] = words[1:]
	}
	return byType
}

// withFilledIn adds to a type what filled.txt says of the fields that this version has.
func withFilledIn(typ string, b *schema.Block) *schema.Block {
	for _, pair := range filled()[typ] {
		path, value, _ := strings.Cut(pair, "=")
		b = withField(b, path, func(f *schema.Field) {
			if v, err := ctyjson.Unmarshal([]byte(value), f.Type); err == nil {
				f.FilledIn = v
			}
		})
	}
	return b
}

// withField edits the field at a dotted path, if there is one. It copies the blocks on the way, as a table shares equal ones.
func withField(b *schema.Block, path string, edit func(*schema.Field)) *schema.Block {
	name, rest, isNested := strings.Cut(path, ".")
	if b.Field(name) == nil {
		return b
	}
	f := *b.Field(name)
	if isNested {
		f.Block = withField(f.Block, rest, edit)
	} else {
		edit(&f)
	}
	b = &schema.Block{Fields: maps.Clone(b.Fields)}
	b.Fields[name] = &f
	return b
}
