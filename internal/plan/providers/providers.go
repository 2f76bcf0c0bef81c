// Package providers knows how the common providers plan their resources: each
// argument's type and default, and whether changing it forces a replacement.
//
// The facts are found by the program in the directory generate, which asks the
// real providers for plans, and are embedded as one table for each provider.
package providers

import (
	"archive/zip"
	"embed"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
)

// A table is a zip archive with an entry for each resource type, so that one
// type can be read alone. Its comment is the provider's version.
//
//go:embed tables
var tables embed.FS

// aliases are the other sources of a provider that has a table.
var aliases = map[string]string{
	"hashicorp/google-beta": "hashicorp/google",
	"integrations/github":   "hashicorp/github",
}

// A Library holds the facts of many providers. It reads a type when that is first
// asked for, and is safe for concurrent use. A nil Library knows only terraform_data.
type Library struct {
	mu     sync.Mutex
	tables map[string]*zip.Reader
	blocks map[[2]string]*schema.Block
}

// Embedded returns a library of the tables that are part of the program.
func Embedded() *Library {
	return &Library{tables: map[string]*zip.Reader{}, blocks: map[[2]string]*schema.Block{}}
}

// Facts are those that hold for one root in one revision. They are safe for
// concurrent use. Nil Facts know only terraform_data.
type Facts struct{ library *Library }

// For returns the facts of a root's providers.
func (l *Library) For(*config.Config) *Facts {
	if l == nil {
		return nil
	}
	return &Facts{l}
}

// Resource returns the schema of a resource type with its facts, or nil where
// there are none. The source is as config.Module.ProviderSource gives it.
func (f *Facts) Resource(source, typ string) *schema.Block {
	if f == nil {
		return builtin(source, typ)
	}
	return f.library.resource(source, typ)
}

func builtin(source, typ string) *schema.Block {
	var none *schema.Set
	return none.Block(source, schema.Resource, typ)
}

func (l *Library) resource(source, typ string) *schema.Block {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := [2]string{source, typ}
	b, ok := l.blocks[key]
	if !ok {
		b = l.read(source, typ)
		l.blocks[key] = b
	}
	return b
}

func (l *Library) read(source, typ string) *schema.Block {
	t := l.table(source)
	if t == nil {
		return builtin(source, typ)
	}
	for _, entry := range t.File {
		if entry.Name == typ {
			return must(readEntry(entry))
		}
	}
	return nil
}

// table returns the table of a provider, or nil. The library must be locked.
func (l *Library) table(source string) *zip.Reader {
	if alias, ok := aliases[source]; ok {
		source = alias
	}
	name, ok := strings.CutPrefix(source, "hashicorp/")
	if !ok {
		name, ok = strings.CutPrefix(source, "opentofu/")
	}
	if !ok {
		return nil
	}
	if l.tables[name] == nil {
		file, err := tables.Open("tables/" + name + ".zip")
		if err != nil {
			return nil
		}
		l.tables[name] = must(zip.NewReader(file.(io.ReaderAt), must(file.Stat()).Size()))
	}
	return l.tables[name]
}

// must is for reading the embedded tables, all of which a test decodes.
func must[T any](v T, err error) T {
	if err != nil {
		panic(fmt.Errorf("embedded provider table: %w", err))
	}
	return v
}
