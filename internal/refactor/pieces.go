package refactor

import (
	"path"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// A piece is some whole lines that an extraction moves: a block, or one of several locals, with its comments.
type piece struct {
	file           *draftFile
	start, end     int
	isPartOfLocals bool
	// keepsFileName says that the name of its file has a meaning, as that of an override file has.
	keepsFileName bool
}

// findPieces lists them in the order of the source.
func (x *extraction) findPieces() {
	for _, name := range x.parent.files {
		var pieces []piece
		for _, o := range x.objects {
			for _, b := range declarationsOf(x.body(name), o.Name) {
				if p, ok := x.pieceOf(o, b, x.file(name)); ok && !slices.Contains(pieces, p) {
					pieces = append(pieces, p)
				}
			}
		}
		slices.SortFunc(pieces, func(a, b piece) int { return a.start - b.start })
		x.pieces = append(x.pieces, pieces...)
	}
}

func (x *extraction) pieceOf(o *config.Object, b *config.Block, f *draftFile) (piece, bool) {
	switch {
	case f.isJSON():
		x.refuse(b.Range, "Write it in native syntax first.", "%s is in JSON syntax, from which mv takes no block", o.Name)
		return piece{}, false
	case x.isLinked(f.name):
		x.refuse(b.Range, "Give this module a copy of its own first.", "%s is in a file that other modules link to", o.Name)
		return piece{}, false
	case f.blockAt(b.Range) == nil:
		x.refuse(b.Range, "Mend the file first.", "%s is in a file that cannot be parsed", o.Name)
		return piece{}, false
	}
	hasTwin := slices.Contains(x.parent.files, strings.TrimSuffix(f.name, ".tf")+".tofu")
	p := piece{file: f, keepsFileName: config.IsOverride(f.name) || path.Ext(f.name) == ".tofu" || hasTwin}
	whole, label := f.blockAt(b.Range).Range(), b.Range
	if o.Kind == addrs.Local {
		p.isPartOfLocals = slices.ContainsFunc(b.Body.Attrs, func(a *config.Attr) bool { return !x.moves(config.Name{Kind: addrs.Local, Name: a.Name}) })
		label = b.Body.Attr(o.Name.Name).Range
	}
	if p.isPartOfLocals {
		whole = label
	}
	switch {
	case x.newName != "" && o.Kind == addrs.Local:
		x.renameKey(label, o.Name.Name, x.newName)
	case x.newName != "":
		x.renameLabel(label, o.Name.Name, x.newName)
	}
	p.start, p.end = f.withComments(whole)
	return p, true
}

// isMoved reports whether an argument lies in a piece.
func (x *extraction) isMoved(a argument) bool {
	at := a.Range
	return slices.ContainsFunc(x.pieces, func(p piece) bool {
		return p.file.name == at.Filename && p.start <= at.Start.Byte && at.Start.Byte < p.end
	})
}

// movePieces writes them in the child, as the edits so far leave them.
func (x *extraction) movePieces() {
	var locals []string
	for i, p := range x.pieces {
		text := p.file.take(p.start, p.end)
		into := x.childFile("main")
		if p.keepsFileName {
			into = x.file(path.Join(x.dir, path.Base(p.file.name)))
		}
		if !p.isPartOfLocals {
			into.appendBlock(strings.TrimRight(text, "\r\n") + p.file.eol)
			continue
		}
		locals = append(locals, strings.TrimRight(text, "\r\n"))
		if next := x.pieces[i+1:]; len(next) == 0 || !next[0].isPartOfLocals || next[0].file != p.file {
			into.appendBlock(block("locals", locals...))
			locals = nil
		}
	}
}

func (x *extraction) deletePieces(pieces []piece) {
	for _, p := range pieces {
		p.file.deleteLines(p.start, p.end)
		p.file.deleteIfEmpty = true
	}
}
