package modsource

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/refgraph/refgraph/internal/usercache"
)

// A cache is a directory that holds:
//
//	packages/NAME       a package's files, named by their commit or checksum
//	sources/NAME.json   the record of an origin
//	partial/            the work in progress of every process
//
// Whatever is in the first two came by one rename, and a package never changes.
// So processes share a cache without locks.
type cache string

// A record says which package an origin last delivered.
type record struct {
	Package  string `json:"package"`
	Subdir   string `json:"subdir,omitempty"` // that of a download location
	Resolved string `json:"resolved,omitempty"`
	Pinned   bool   `json:"pinned,omitempty"` // the origin will not deliver another
}

// abandonedAfter is the age at which work in progress is taken for a killed process's.
const abandonedAfter = time.Hour

var errNoCache = errors.New("there is no cache directory; set XDG_CACHE_HOME")

// userCache returns "" where the user has no cache directory.
func userCache() cache {
	dir := usercache.Dir()
	if dir == "" {
		return ""
	}
	return cache(filepath.Join(dir, "modules"))
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9.]+`)

// entryName returns a file name that people can recognise by the label, and
// that differs for each label and identity.
func entryName(label, identity string) string {
	label, query, _ := strings.Cut(label, "?") // which may hold a secret
	sum := sha256.Sum256([]byte(label + "\x00" + query + "\x00" + identity))
	return fmt.Sprintf("%.80s-%x", strings.Trim(unsafeInName.ReplaceAllString(label, "-"), "-."), sum[:16])
}

func (c cache) packageDir(name string) string { return filepath.Join(string(c), "packages", name) }

func (c cache) recordFile(key string) string {
	return filepath.Join(string(c), "sources", entryName(key, "")+".json")
}

func (c cache) has(name string) bool {
	info, err := os.Stat(c.packageDir(name))
	return err == nil && info.IsDir()
}

// read finds nothing where a record is damaged or its package is gone.
func (c cache) read(key string) (r record, found bool) {
	if c == "" {
		return r, false
	}
	data, err := os.ReadFile(c.recordFile(key))
	found = err == nil && json.Unmarshal(data, &r) == nil && filepath.IsLocal(r.Package) && c.has(r.Package)
	return r, found
}

func (c cache) write(key string, r record) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return c.place(c.recordFile(key), func(name string) error { return os.WriteFile(name, data, 0o644) })
}

// add makes a package of what fill writes, unless it is there already.
func (c cache) add(name string, l limits, fill func(*unpacker) error) error {
	if c.has(name) {
		return nil
	}
	err := c.place(c.packageDir(name), func(dir string) error {
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		root, err := os.OpenRoot(dir)
		if err != nil {
			return err
		}
		defer root.Close()
		if err := fill(newUnpacker(root, l)); err != nil {
			return fmt.Errorf("unpacking: %w", err)
		}
		return nil
	})
	if c.has(name) {
		return nil // another process may have been first
	}
	return err
}

// place has a file or a directory made aside, and moves it to its name.
func (c cache) place(name string, create func(aside string) error) error {
	scratch, err := c.scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	aside := filepath.Join(scratch, "new")
	if err := create(aside); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.Rename(aside, name)
}

// scratch makes a directory for work in progress, which the caller must remove.
func (c cache) scratch() (string, error) {
	if c == "" {
		return "", errNoCache
	}
	partial := filepath.Join(string(c), "partial")
	if err := os.MkdirAll(partial, 0o700); err != nil { // packages may be private
		return "", err
	}
	entries, _ := os.ReadDir(partial)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			os.RemoveAll(filepath.Join(partial, e.Name()))
		}
	}
	return os.MkdirTemp(partial, "")
}
