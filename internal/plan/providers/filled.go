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

var filled = sync.OnceValue(func() map[string][]string {
	pairs := map[string][]string{}
	for line := range strings.Lines(filledText) {
		words := strings.Fields(line)
		pairs[words[0]] = words[1:]
	}
	return pairs
})

// withFilledIn adds to a type what filled.txt says of the fields that this version has.
func withFilledIn(typ string, b *schema.Block) *schema.Block {
	for _, pair := range filled()[typ] {
		path, value, _ := strings.Cut(pair, "=")
		b = fillIn(b, strings.Split(path, "."), value)
	}
	return b
}

// fillIn copies the blocks on the path, as a table shares equal ones.
func fillIn(b *schema.Block, path []string, value string) *schema.Block {
	if b.Field(path[0]) == nil {
		return b
	}
	f := *b.Field(path[0])
	if len(path) > 1 {
		f.Block = fillIn(f.Block, path[1:], value)
	} else if v, err := ctyjson.Unmarshal([]byte(value), f.Type); err == nil {
		f.FilledIn = v
	}
	b = &schema.Block{Fields: maps.Clone(b.Fields)}
	b.Fields[path[0]] = &f
	return b
}
