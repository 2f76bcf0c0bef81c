package findings

import (
	"path"
	"strings"

	"github.com/refgraph/refgraph/internal/change"
)

// A TextEdit replaces some bytes of a file of the head, which it creates if need be.
type TextEdit struct {
	File       string // named as in a report
	Start, End int
	NewText    string
}

// A Fix is edits that are to be made together. Those at one place go in in their order.
type Fix []TextEdit

// ByDir splits a fix into one for each module that it adds to.
func (f Fix) ByDir() (parts []Fix) {
	for _, edits := range Grouped(f, func(edit TextEdit) string { return path.Dir(edit.File) }) {
		parts = append(parts, edits)
	}
	return parts
}

// Dir returns the directory of the first module that a fix adds to, and Text all that it adds. Both are empty for none.
func (f Fix) Dir() string {
	if len(f) == 0 {
		return ""
	}
	return path.Dir(f[0].File)
}

// Text is described at [Fix.Dir].
func (f Fix) Text() string {
	var b strings.Builder
	for _, edit := range f {
		b.WriteString(strings.TrimLeft(edit.NewText, "\n"))
	}
	return b.String()
}

// addBlock returns the edit that puts a block at the end of a file, which is named for the block's type.
func (p *pass) addBlock(dir, blockType, block string) TextEdit {
	return blockAtEnd(p.Places, p.Head, dir, blockType, block)
}

func blockAtEnd(places change.Places, head *change.Side, dir, blockType, block string) TextEdit {
	file := path.Join(dir, blockType+".tf")
	content, _ := head.Layout.ReadFile(file) // where there is none, the edit creates it
	if len(content) > 0 {
		block = "\n" + block
	}
	return TextEdit{File: places.Name(file), Start: len(content), End: len(content), NewText: block}
}
