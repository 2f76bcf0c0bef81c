package providers

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"

	"github.com/refgraph/refgraph/internal/config/schema"
)

// A Table holds the types of one version of a provider. Its file is a zip
// archive with an entry for each, so that one can be read alone.
//
// A table may be stored as its differences from a base, another version that
// the archive's comment names. Each entry is then compressed with the base's text
// of the type as its dictionary, so what the two share takes next to no room.
type Table struct {
	archive *zip.Reader
	base    *Table // nil for a table that is stored whole
}

// OpenTable reads the directory of a table's file. It calls base only for a
// table that is stored as differences.
func OpenTable(file io.ReaderAt, size int64, base func(version string) (*Table, error)) (*Table, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, err
	}
	t := &Table{archive: archive}
	if archive.Comment != "" {
		t.base, err = base(archive.Comment)
	}
	return t, err
}

// Types returns the names of the table's types, sorted.
func (t *Table) Types() []string {
	names := make([]string, len(t.archive.File))
	for i, entry := range t.archive.File {
		names[i] = entry.Name
	}
	return names
}

// Text returns a type as format.go describes it, or nil where t is nil or lacks the type.
func (t *Table) Text(typ string) ([]byte, error) {
	if t == nil {
		return nil, nil
	}
	i := slices.IndexFunc(t.archive.File, func(entry *zip.File) bool { return entry.Name == typ })
	if i < 0 {
		return nil, nil
	}
	entry, err := t.archive.File[i].Open()
	if err != nil {
		return nil, err
	}
	defer entry.Close()
	stored, err := io.ReadAll(entry)
	if err != nil || t.base == nil {
		return stored, err
	}
	dictionary, err := t.base.Text(typ)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(flate.NewReaderDict(bytes.NewReader(stored), dictionary))
}

// Block returns the schema of a type with its facts, or nil where t is nil or lacks the type.
func (t *Table) Block(typ string) (*schema.Block, error) {
	text, err := t.Text(typ)
	if text == nil || err != nil {
		return nil, err
	}
	return decode(string(text))
}

// Texts holds types as a table stores them, by name.
type Texts map[string][]byte

// Add puts in a type.
func (texts Texts) Add(typ string, b *schema.Block) { texts[typ] = encode(b) }

// Texts returns all the table's types. A nil table has none.
func (t *Table) Texts() (Texts, error) {
	texts := Texts{}
	if t == nil {
		return texts, nil
	}
	for _, typ := range t.Types() {
		text, err := t.Text(typ)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", typ, err)
		}
		texts[typ] = text
	}
	return texts, nil
}

// Whole returns the file of a table of the types.
func (texts Texts) Whole() []byte { return texts.Differences("", nil) }

// Differences returns the file of a table that needs the table of another version to be read.
func (texts Texts) Differences(baseVersion string, base Texts) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, typ := range slices.Sorted(maps.Keys(texts)) {
		header := &zip.FileHeader{Name: typ, Method: zip.Deflate}
		stored, content := deflate(texts[typ], base[typ]), texts[typ]
		if baseVersion != "" {
			header.Method, content = zip.Store, stored
		}
		header.CRC32 = crc32.ChecksumIEEE(content)
		header.CompressedSize64, header.UncompressedSize64 = uint64(len(stored)), uint64(len(content))
		must(must(archive.CreateRaw(header)).Write(stored))
	}
	must(0, errors.Join(archive.SetComment(baseVersion), archive.Close()))
	return file.Bytes()
}

func deflate(text, dictionary []byte) []byte {
	var out bytes.Buffer
	w := must(flate.NewWriterDict(&out, flate.BestCompression, dictionary))
	must(w.Write(text))
	must(0, w.Close())
	return out.Bytes()
}

// must is for writing to memory and for the embedded tables, all of which a test decodes.
func must[T any](v T, err error) T {
	if err != nil {
		panic(fmt.Errorf("provider table: %w", err))
	}
	return v
}
