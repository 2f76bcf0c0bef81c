package refactor

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/refgraph/refgraph/internal/config"
)

// format aligns and indents as `tofu fmt` does.
func format(text string) string { return string(hclwrite.Format([]byte(text))) }

func isFormatted(text string) bool { return format(text) == text }

// withLineEnds leaves a heredoc's as they are, since they are part of its value.
func withLineEnds(text, eol string) string {
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos) // a part of an expression has tokens too
	for _, t := range slices.Backward(tokens) {
		if t.Type == hclsyntax.TokenNewline || t.Type == hclsyntax.TokenComment {
			ended := strings.NewReplacer("\r\n", eol, "\n", eol).Replace(string(t.Bytes))
			text = text[:t.Range.Start.Byte] + ended + text[t.Range.End.Byte:]
		}
	}
	return text
}

// block returns a new block, formatted. An empty line among its lines parts them.
func block(header string, lines ...string) string {
	if len(lines) == 0 {
		return header + " {}\n"
	}
	return format(header + " {\n" + strings.Join(lines, "\n") + "\n}\n")
}

// syntax returns the file as it was read. That of JSON is empty.
func (f *draftFile) syntax() *hclsyntax.Body {
	if f.isJSON() {
		return &hclsyntax.Body{}
	}
	body, _ := config.ParseNative([]byte(f.text), f.name) // the proof names its errors
	return body
}

// sections returns where the parts of the file end that are formatted apart: so
// a block that was formatted stays so, beside one that never was.
func (f *draftFile) sections() (ends []int) {
	if len(f.edits) > 0 && !f.isJSON() && !isFormatted(f.text) {
		for _, b := range f.syntax().Blocks {
			end := f.lineEndAfter(b.Range().End.Byte)
			if !slices.ContainsFunc(f.edits, func(e edit) bool { return e.start < end && end < e.end }) {
				ends = append(ends, end)
			}
		}
	}
	return append(ends, len(f.text))
}

// blockAt returns the block, at any depth, whose header starts where a range does, or nil.
func (f *draftFile) blockAt(header hcl.Range) *hclsyntax.Block {
	blocks := slices.Clone(f.syntax().Blocks)
	for i := 0; i < len(blocks); i++ {
		if blocks[i].TypeRange.Start.Byte == header.Start.Byte {
			return blocks[i]
		}
		blocks = append(blocks, blocks[i].Body.Blocks...)
	}
	return nil
}

func (f *draftFile) lineStartBefore(offset int) int {
	return strings.LastIndexByte(f.text[:offset], '\n') + 1
}

func (f *draftFile) lineEndAfter(offset int) int {
	offset = min(offset, len(f.text))
	if i := strings.IndexByte(f.text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(f.text)
}

// withComments returns the lines of a block or an argument that has them to
// itself, with the comments that stand right above it and at its end.
func (f *draftFile) withComments(r hcl.Range) (start, end int) {
	tokens, _ := hclsyntax.LexConfig([]byte(f.text), f.name, hcl.InitialPos) // it has been parsed
	start, end = f.span(r)
	start = f.lineStartBefore(start)
	for _, t := range slices.Backward(tokens) {
		from, to := f.span(t.Range)
		if t.Type != hclsyntax.TokenComment || from >= start {
			continue
		}
		line := f.lineStartBefore(from)
		standsAlone := isBlank(f.text[line:from]) && (to > start || isBlank(f.text[to:start]))
		if !standsAlone || f.lineEndAfter(to-1) < start {
			break
		}
		start = line
	}
	for _, t := range tokens {
		from, to := f.span(t.Range)
		if t.Type == hclsyntax.TokenComment && from >= end && strings.Trim(f.text[end:from], " \t") == "" && f.text[end-1] != '\n' {
			end = to
		}
	}
	return start, f.lineEndAfter(end - 1)
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// deleteLines removes whole lines, and the blank line after them where another comes before.
func (f *draftFile) deleteLines(start, end int) {
	above := start
	for {
		i := slices.IndexFunc(f.edits, func(e edit) bool { return e.end == above && e.start < above && e.text == "" })
		if i < 0 {
			break
		}
		above = f.edits[i].start
	}
	previous := strings.TrimSpace(f.text[f.lineStartBefore(max(above-1, 0)):above])
	next := f.text[end:f.lineEndAfter(end)]
	switch {
	case isBlank(next) && (previous == "" || strings.HasSuffix(previous, "{")):
		end += len(next)
	case previous == "" && above > 0 && strings.TrimSpace(next) == "}":
		start = f.lineStartBefore(above - 1)
	}
	f.replace(start, end, "")
}

// deleteItem removes an argument or a block from its body, with its line if it has that to itself.
func (f *draftFile) deleteItem(r hcl.Range) {
	start, end := f.span(r)
	if isBlank(f.text[f.lineStartBefore(start):start]) {
		f.deleteLines(f.lineStartBefore(start), f.lineEndAfter(end-1))
	} else {
		f.replace(start, end, "")
	}
}

// addLines adds arguments or items between two braces, at the end. What stood on one line is opened up.
func (f *draftFile) addLines(braces hcl.Range, lines ...string) {
	open, end := f.span(braces)
	closing := end - 1
	indent := indentation.FindString(f.text[f.lineStartBefore(open):])
	var text string
	for line := range strings.Lines(format(strings.Join(lines, "\n") + "\n")) {
		if !isBlank(line) {
			text += indent + "  "
		}
		text += line
	}
	if line := f.lineStartBefore(closing); line > open && isBlank(f.text[line:closing]) {
		f.replace(line, line, text)
		return
	}
	inside := f.text[open+1 : closing]
	if !isBlank(inside) && !strings.Contains(inside, "\n") {
		f.replace(open+1, closing-len(strings.TrimLeft(inside, " \t")), "\n"+indent+"  ")
	}
	f.replace(open+1+len(strings.TrimRight(inside, " \t")), closing, "\n"+text+indent)
}

var indentation = regexp.MustCompile(`^[ \t]*`)
