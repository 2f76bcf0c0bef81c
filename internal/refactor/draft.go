package refactor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/internal/config"
)

// A draft holds edits to the files of a source. What cannot be edited is an obstacle.
type draft struct {
	remarks
	source config.Source
	files  map[string]*draftFile // by their names without links
	// newLineEnd is that of a file in a new directory.
	newLineEnd string
}

// A draftFile is one file with its edits. As in a range, offsets start after any byte-order mark.
type draftFile struct {
	name   string
	before []byte // nil for a new file
	text   string
	eol    string
	edits  []edit
	// appended holds the blocks that are added at the end, each as it is to be written.
	appended []string
	// deleteIfEmpty says that blocks were taken out of it, and that no link leads to it.
	deleteIfEmpty bool
}

// An edit replaces some bytes. Those at one place go in in their order.
type edit struct {
	start, end int
	text       string
}

const byteOrderMark = "\xef\xbb\xbf"

func newDraft(source config.Source) *draft {
	return &draft{source: source, files: map[string]*draftFile{}, newLineEnd: "\n"}
}

// realName returns a path without symbolic links. Its last parts need not exist.
func realName(source config.Source, name string) (string, error) {
	if _, err := fs.Lstat(source.FS, name); errors.Is(err, fs.ErrNotExist) {
		dir, err := realName(source, path.Dir(name))
		return path.Join(dir, path.Base(name)), err
	}
	real, err := source.Resolve(name)
	return real, config.Cause(err)
}

// file returns a file to edit. One that is new has the line ends of the configuration beside it.
func (d *draft) file(name string) *draftFile {
	real, err := realName(d.source, name)
	if err != nil {
		d.refuse(config.StartOf(name), "", "Cannot edit %s: %v", path.Base(name), err)
		return &draftFile{name: name}
	}
	if d.files[real] == nil {
		f := &draftFile{name: real}
		f.before, err = d.source.ReadFile(real)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			d.refuse(config.StartOf(name), "", "Cannot edit %s: %v", path.Base(name), err)
		}
		f.text = strings.TrimPrefix(string(f.before), byteOrderMark)
		f.eol = cmp.Or(lineEnd(f.text), d.lineEndIn(path.Dir(real)))
		d.files[real] = f
	}
	return d.files[real]
}

// lineEnd returns that of a text's first line, or "".
func lineEnd(text string) string {
	line, _, found := strings.Cut(text, "\n")
	switch {
	case !found:
		return ""
	case strings.HasSuffix(line, "\r"):
		return "\r\n"
	}
	return "\n"
}

func (d *draft) lineEndIn(dir string) string {
	for _, name := range configFiles(d.source, dir) {
		data, _ := d.source.ReadFile(name) // another may tell
		if eol := lineEnd(string(data)); eol != "" {
			return eol
		}
	}
	return d.newLineEnd
}

func (f *draftFile) isJSON() bool { return path.Ext(f.name) == ".json" }

// span returns the offsets of a range in the file.
func (f *draftFile) span(r hcl.Range) (start, end int) {
	return min(r.Start.Byte, len(f.text)), min(r.End.Byte, len(f.text))
}

// stepSpan is span for the step of a reference, which in JSON lies within a string.
func (f *draftFile) stepSpan(r hcl.Range) (start, end int) {
	start, end = f.span(r)
	if f.isJSON() {
		return withEscapes(f.text, start), withEscapes(f.text, end)
	}
	return start, end
}

// replace takes new text with \n for its line ends.
func (f *draftFile) replace(start, end int, text string) {
	if e := (edit{start, end, withLineEnds(text, f.eol)}); !slices.Contains(f.edits, e) {
		f.edits = append(f.edits, e)
	}
}

func (f *draftFile) appendBlock(text string) {
	if text = withLineEnds(text, f.eol); !slices.Contains(f.appended, text) {
		f.appended = append(f.appended, text)
	}
}

// take removes the edits within a span, and returns its text as they leave it.
func (f *draftFile) take(start, end int) string {
	var inside []edit
	f.edits = slices.DeleteFunc(f.edits, func(e edit) bool {
		isInside := start <= e.start && e.end <= end && e.start < end
		if isInside {
			inside = append(inside, e)
		}
		return isInside
	})
	return f.edited(start, end, inside)
}

// edited returns a span with some edits, which lie in it, made. It is formatted if it was before.
func (f *draftFile) edited(start, end int, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var b strings.Builder
	done := start
	for _, e := range edits {
		b.WriteString(f.text[done:max(e.start, done)])
		b.WriteString(e.text)
		done = max(e.end, done)
	}
	b.WriteString(f.text[done:end])
	if len(edits) > 0 && !f.isJSON() && isFormatted(f.text[start:end]) {
		return format(b.String())
	}
	return b.String()
}

func (f *draftFile) after() []byte {
	var text string
	start, edits := 0, slices.Clone(f.edits)
	for _, end := range f.sections() {
		var inside []edit
		edits = slices.DeleteFunc(edits, func(e edit) bool {
			if e.end <= end {
				inside = append(inside, e)
			}
			return e.end <= end
		})
		text += f.edited(start, end, inside)
		start = end
	}
	if endsInBlankLine(text, f.eol) && !endsInBlankLine(f.text, f.eol) {
		text = strings.TrimRight(text, "\r\n") + f.eol
	}
	for _, block := range f.appended {
		text = withBlankLine(text, f.eol) + block
	}
	switch {
	case f.deleteIfEmpty && strings.TrimSpace(text) == "":
		return nil
	case bytes.HasPrefix(f.before, []byte(byteOrderMark)):
		text = byteOrderMark + text
	}
	return append([]byte{}, text...)
}

func endsInBlankLine(text, eol string) bool { return strings.HasSuffix(text, eol+eol) }

func withBlankLine(text, eol string) string {
	switch {
	case text == "" || endsInBlankLine(text, eol):
		return text
	case strings.HasSuffix(text, "\n"):
		return text + eol
	}
	return text + eol + eol
}

// changes returns the files that differ. One that is not the repository's own is an obstacle.
func (d *draft) changes() (files []File) {
	for _, name := range slices.Sorted(maps.Keys(d.files)) {
		f := d.files[name]
		if len(f.edits)+len(f.appended) == 0 {
			continue
		}
		after := f.after()
		if bytes.Equal(after, f.before) {
			continue
		}
		if err := checkOwned(d.source, name); err != nil {
			d.refuse(config.StartOf(name), "", "Cannot edit %s: %v", path.Base(name), err)
		}
		files = append(files, File{name, f.before, after})
	}
	return files
}

// toolDirs holds the directories in which tools keep their own copies.
var toolDirs = []string{".git", ".terraform", ".terragrunt-cache", ".terragrunt-stack", "node_modules"}

// checkOwned fails for a path that a tool has made, or that lies in another repository.
func checkOwned(source config.Source, name string) error {
	for at := name; at != "."; at = path.Dir(at) {
		if slices.Contains(toolDirs, path.Base(at)) {
			return fmt.Errorf("it lies in %s, which a tool keeps", at)
		}
		if _, err := fs.Lstat(source.FS, path.Join(at, ".git")); err == nil {
			return fmt.Errorf("it lies in %s, which is another repository", at)
		}
	}
	return nil
}

func contentsOf(files []File) map[string][]byte {
	contents := map[string][]byte{}
	for _, f := range files {
		contents[f.Name] = f.After
	}
	return contents
}
