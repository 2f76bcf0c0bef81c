package providers

import (
	"bytes"
	"embed"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
)

// A Directory holds the tables of one provider, each in a file named VERSION.zip.
type Directory struct {
	FS   fs.FS
	Path string
}

const tableExtension = ".zip"

// Versions returns those that have a table, the newest first.
func (d Directory) Versions() (versions []*version.Version) {
	entries, _ := fs.ReadDir(d.FS, d.Path) // a provider may have none
	for _, entry := range entries {
		name, isTable := strings.CutSuffix(entry.Name(), tableExtension)
		if v, err := version.NewVersion(name); isTable && err == nil {
			versions = append(versions, v)
		}
	}
	slices.SortFunc(versions, func(a, b *version.Version) int { return b.Compare(a) })
	return versions
}

// Open returns the table of a version, or nil where there is none.
func (d Directory) Open(version string) (*Table, error) {
	return d.open(version, func(base string) (*Table, error) {
		t, err := d.open(base, func(string) (*Table, error) { return nil, errors.New("its base is not stored whole") })
		if t == nil && err == nil {
			err = errors.New("its base is missing")
		}
		return t, err
	})
}

func (d Directory) open(version string, base func(string) (*Table, error)) (*Table, error) {
	name := path.Join(d.Path, version+tableExtension)
	if embedded, ok := d.FS.(embed.FS); ok {
		// Reading it whole would copy it.
		if file, err := embedded.Open(name); err == nil {
			return OpenTable(file.(io.ReaderAt), must(file.Stat()).Size(), base)
		}
	}
	data, err := fs.ReadFile(d.FS, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return OpenTable(bytes.NewReader(data), int64(len(data)), base)
}

// Save puts the file of a version's table in a directory on disk. A reader sees all of it or none.
func Save(dir, version string, table []byte) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, "saving")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(table)
	if err := errors.Join(err, file.Chmod(0o644), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(dir, version+tableExtension))
}
