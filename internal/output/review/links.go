package review

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/refgraph/refgraph/internal/change"
)

// Links says where the files of a comparison can be seen.
type Links struct {
	// Dir is the directory that was compared, from the repository's top.
	Dir string
	// Head and Base come before the path of a file in that revision. Where one is
	// empty, places are given without a link.
	Head, Base string
}

// link returns a name as code, linked to its place.
func (l Links) link(name string, at change.Location) string {
	prefix := l.Head
	if at.InBase {
		prefix = l.Base
	}
	if prefix == "" || at.Range == nil || !isCommitted(path.Join(l.Dir, at.File)) {
		return code(name)
	}
	segments := each(strings.Split(path.Join(l.Dir, at.File), "/"), url.PathEscape)
	target := strings.ReplaceAll(strings.Join(segments, "/"), "&", "%26")
	return "[" + code(name) + "](" + prefix + target + "#L" + strconv.Itoa(at.Line) + ")"
}

// isCommitted reports whether a commit may hold a file, named from the repository's top.
func isCommitted(file string) bool {
	segments := strings.Split(file, "/")
	return !slices.Contains(segments, ".terraform") && segments[0] != ".git" && segments[0] != ".."
}

// place returns file:line. Where a link leads there, the file's own name is enough.
func (l Links) place(at change.Location) string {
	if short := path.Base(at.String()); l.link(short, at) != code(short) {
		return l.link(short, at)
	}
	return code(at.String())
}
