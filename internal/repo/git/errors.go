package git

import (
	"errors"

	"github.com/refgraph/refgraph/internal/config"
)

// The causes that callers can tell apart with [errors.Is].
var (
	ErrNotInstalled  = errors.New("git is not on PATH")
	ErrNotRepository = errors.New("not in a git working tree")
	ErrInvalidRef    = errors.New("invalid ref")
	ErrUnknownRef    = errors.New("unknown ref")
	ErrShallow       = errors.New("the clone is shallow")
	ErrUnrelated     = errors.New("no common ancestor")
	ErrMissingObject = errors.New("the clone lacks an object")

	// ErrSubmodule, ErrLinkEscapes and ErrLinkLoop come from a [Tree]. None
	// is [io/fs.ErrNotExist]: the file may well exist, out of our sight.
	ErrSubmodule   = config.ErrSubmodule
	ErrLinkEscapes = errors.New("symbolic link leaves the repository")
	ErrLinkLoop    = errors.New("too many levels of symbolic links")
)
