package providers

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"

	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/memo"
)

//go:embed tables
var embedded embed.FS

// embeddedNames holds the folder of tables for each source that is not hashicorp/NAME or opentofu/NAME.
var embeddedNames = map[string]string{
	"cyrilgdn/postgresql": "postgresql",
	"grafana/grafana":     "grafana",
	"integrations/github": "github",
	googleBeta:            "google",
}

// googleBeta has all that google has, and more.
const googleBeta = "hashicorp/google-beta"

// unstudiedMajors holds, by folder, a major version that is released and newer than any table.
var unstudiedMajors = map[string]int{"github": 6}

func embeddedName(source string) string {
	if name, ok := embeddedNames[source]; ok {
		return name
	}
	if namespace, name, _ := strings.Cut(source, "/"); namespace == "hashicorp" || namespace == "opentofu" {
		return name
	}
	return ""
}

// A Library holds the facts of many providers. It reads a type when that is first
// asked for, and is safe for concurrent use. A nil Library knows only terraform_data.
type Library struct {
	cache  string // "" for none
	tables memo.Map[string, []*versionTable]
}

// Embedded returns a library of the tables that are part of the program.
func Embedded() *Library { return &Library{} }

// cacheFormat changes when tables that were learnt before can no longer be used.
const cacheFormat = "1"

// WithLearnt returns a library that also has the tables in a cache
// directory, and adds those that it learns there. The directory may be "".
func WithLearnt(cache string) *Library {
	if cache == "" {
		return Embedded()
	}
	return &Library{cache: filepath.Join(cache, "providers", cacheFormat)}
}

// A versionTable is a table that may not have been opened yet.
type versionTable struct {
	version *version.Version
	learnt  bool
	// block and hedged give nil for a type that the table lacks.
	block, hedged func(typ string) *schema.Block
}

// tablesOf returns a provider's tables: the embedded ones, then the learnt, each newest first.
func (l *Library) tablesOf(source string) []*versionTable {
	return l.tables.Get(source, func() (tables []*versionTable) {
		if name := embeddedName(source); name != "" {
			dir := Directory{embedded, "tables/" + name}
			for _, v := range dir.Versions() {
				tables = append(tables, newVersionTable(dir, v, false))
			}
		}
		if l.cache != "" && fs.ValidPath(source) {
			dir := Directory{os.DirFS(l.cache), folderOf(source)}
			for _, v := range dir.Versions() {
				tables = append(tables, newVersionTable(dir, v, true))
			}
		}
		return tables
	})
}

// folderOf spells a source as every file system allows. Its host may have a port.
func folderOf(source string) string { return strings.ReplaceAll(source, ":", "_") }

func newVersionTable(dir Directory, v *version.Version, learnt bool) *versionTable {
	open := sync.OnceValues(func() (*Table, error) { return dir.Open(v.Original()) })
	t := &versionTable{version: v, learnt: learnt}
	t.block = memo.Func(func(typ string) *schema.Block {
		var b *schema.Block
		table, err := open()
		if err == nil {
			b, err = table.Block(typ)
		}
		if !learnt { // what is damaged in a cache is missing, and is learnt again
			must(b, err)
		}
		return withInPlace(typ, withFilledIn(typ, b))
	})
	t.hedged = memo.Func(func(typ string) *schema.Block { return hedge(t.block(typ), map[*schema.Block]*schema.Block{}) })
	return t
}

// hedge returns a copy that keeps what tells blocks from attributes and
// secrets from the rest, and no fact that could make a change certain or none.
func hedge(b *schema.Block, copies map[*schema.Block]*schema.Block) *schema.Block {
	if b == nil || copies[b] != nil {
		return copies[b]
	}
	copies[b] = &schema.Block{Fields: make(map[string]*schema.Field, len(b.Fields))}
	for name, f := range b.Fields {
		hedged := *f
		hedged.Block = hedge(f.Block, copies)
		hedged.Required = false
		hedged.Facts = schema.Facts{Ignores: f.Ignores, KnownAtPlan: f.Computed && name != "id"}
		copies[b].Fields[name] = &hedged
	}
	return copies[b]
}
