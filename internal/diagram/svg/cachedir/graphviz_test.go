package cachedir_test

import (
	"os"
	"path/filepath"
	"testing"

	_ "github.com/refgraph/refgraph/internal/diagram/svg"
	"github.com/refgraph/refgraph/internal/diagram/svg/cachedir"
)

// If wazero kept its entries elsewhere they would go unchecked, and in another format, each start would compile anew.
func TestWhatGraphvizWritesIsFoundWhole(t *testing.T) {
	if cachedir.Dir == os.DevNull {
		t.Skip("no directory can hold the cache")
	}
	entries, _ := filepath.Glob(filepath.Join(cachedir.EntriesIn(cachedir.Dir), "*[^p]"))
	if len(entries) == 0 {
		t.Fatalf("%s holds no entry", cachedir.EntriesIn(cachedir.Dir))
	}
	for _, name := range entries {
		if data, err := os.ReadFile(name); err != nil || !cachedir.IsWhole(data) {
			t.Errorf("%s is not taken for whole: %v", name, err)
		}
	}
}
