package refactor

import (
	"bytes"
	"path"
	"slices"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// Diff returns the changes as a unified diff, with *** for secrets, and whether
// it holds any. One that holds none is a patch that `git apply` takes.
func (r *Result) Diff(pair *roots.Pair, facts config.ResourceFacts) (patch []byte, redacted bool) {
	edited := pair.Edited(contentsOf(r.Files))
	for _, f := range r.Files {
		side := func(prefix string, l *roots.Layout, content []byte) (name string, shown []byte) {
			if content == nil {
				return "/dev/null", nil
			}
			return path.Join(prefix, f.Name), []byte(l.Redact(content, f.Name, facts, r.secretVariables))
		}
		oldName, old := side("a", pair.Head, f.Before)
		newName, new := side("b", edited.Head, f.After)
		shown := diff.Diff(oldName, old, newName, new)
		redacted = redacted || !bytes.Equal(shown, diff.Diff(oldName, f.Before, newName, f.After))
		_, shown, _ = bytes.Cut(shown, []byte("\n")) // the line that names a command
		patch = append(patch, shown...)
	}
	return patch, redacted
}

// secretVariables returns the names of the variables that are secret in any module, as they are and as they will be.
func (w *workspace) secretVariables(expected expectation) (names []string) {
	for _, m := range w.modules {
		names = append(names, m.SecretVariables()...)
	}
	for _, r := range expected.relocations {
		if r.from.Kind == addrs.Variable && slices.Contains(names, r.from.Name) {
			names = append(names, r.to.Name)
		}
	}
	return names
}
