package providers

import (
	_ "embed"
	"sync"

	"github.com/refgraph/refgraph/internal/config/schema"
)

// inplace.txt lists everyday fields that no offline plan can edit, and for which
// the provider's code never replaces. A line holds a resource type and some paths.
//
//go:embed inplace.txt
var inPlaceText string

var inPlace = sync.OnceValue(func() map[string][]string { return wordsByType(inPlaceText) })

// withInPlace adds to a type what inplace.txt says of the fields that its study left open.
func withInPlace(typ string, b *schema.Block) *schema.Block {
	for _, path := range inPlace()[typ] {
		b = withField(b, path, func(f *schema.Field) {
			if f.Replaces == schema.Sometimes {
				f.Replaces = schema.Never
			}
		})
	}
	return b
}
