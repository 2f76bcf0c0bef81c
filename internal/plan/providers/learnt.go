package providers

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/refgraph/refgraph/internal/config/schema"
)

// Knows reports whether the library has a type at exactly this version of its provider.
func (l *Library) Knows(source, version, typ string) bool {
	for _, t := range l.tablesOf(source) {
		isOwn := t.learnt || source != googleBeta
		if isOwn && t.version.Original() == version && t.block(typ) != nil {
			return true
		}
	}
	return false
}

// Keep adds types to the learnt table of one version of a provider. Libraries
// that are made afterwards have them.
func (l *Library) Keep(source, version string, types map[string]*schema.Block) error {
	if l.cache == "" {
		return errors.New("there is no cache directory; set XDG_CACHE_HOME")
	}
	folder, err := filepath.Localize(folderOf(source))
	if err != nil {
		return fmt.Errorf("%q is not a provider's source", source)
	}
	var texts Texts
	table, err := Directory{os.DirFS(l.cache), folderOf(source)}.Open(version)
	if err == nil {
		texts, err = table.Texts()
	}
	if err != nil {
		texts = Texts{} // a damaged table is replaced
	}
	for typ, b := range types {
		texts.Add(typ, b)
	}
	return Save(filepath.Join(l.cache, folder), version, texts.Whole())
}
