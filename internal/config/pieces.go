package config

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/sync/errgroup"
)

// pieceSize is about how much of a file is parsed at once. HCL lexes all that it
// is given before it parses, into a hundred times the memory, which it copies as it grows.
const pieceSize = 4 << 10

var errNotBlocks = errors.New("the piece is not a run of whole blocks")

// parseConfig is hclsyntax.ParseConfig within the limits, and on all cores
// where the file is large. The error is a [LimitError].
func parseConfig(src []byte, name string) (*hclsyntax.Body, hcl.Diagnostics, error) {
	if len(src) > 2*pieceSize {
		if body, err := parsePieces(src, name, pieceSize); err == nil {
			return body, nil, nil
		}
	}
	return parsePiece(src, name, hcl.InitialPos)
}

func parsePiece(src []byte, name string, start hcl.Pos) (*hclsyntax.Body, hcl.Diagnostics, error) {
	if err := checkNesting(src, name, start, hclsyntax.LexConfig); err != nil {
		return nil, nil, err
	}
	parsed, diags := hclsyntax.ParseConfig(src, name, start)
	return parsed.Body.(*hclsyntax.Body), diags, nil
}

// parsePieces cuts where a block seems to start. A cut inside a block, a heredoc
// or a comment leaves the piece before it unfinished, so it fails, as it does
// on any error: only a parse of the whole can say what is wrong.
func parsePieces(src []byte, name string, size int) (*hclsyntax.Body, error) {
	parsing, failed := errgroup.WithContext(context.Background())
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	pieces := make([]hclsyntax.Blocks, len(src)/size+1)
	for i, at := 0, hcl.InitialPos; at.Byte < len(src) && failed.Err() == nil; i++ {
		piece, start := src[at.Byte:blockStart(src, at.Byte+size)], at
		at.Byte, at.Line = at.Byte+len(piece), at.Line+bytes.Count(piece, []byte("\n"))
		parsing.Go(func() error {
			body, diags, err := parsePiece(piece, name, start)
			if err != nil || len(diags) > 0 || len(body.Attributes) > 0 {
				return errNotBlocks
			}
			pieces[i] = body.Blocks
			return nil
		})
	}
	err := parsing.Wait()
	return &hclsyntax.Body{Blocks: slices.Concat(pieces...)}, err
}

// blockStart returns the first offset from i on at which a line starts with a
// letter and the one before ends with a brace or is empty, or else the end.
func blockStart(src []byte, i int) int {
	for ; i < len(src); i++ {
		if src[i-1] == '\n' && 'a' <= src[i] && src[i] <= 'z' {
			if before := bytes.TrimSuffix(src[:i-1], []byte("\r")); bytes.HasSuffix(before, []byte("}")) || bytes.HasSuffix(before, []byte("\n")) {
				return i
			}
		}
	}
	return len(src)
}
