package change

import (
	"path"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
)

const lockFile = ".terraform.lock.hcl"

// compareLockFiles finds the providers whose entries differ. Only another
// version can change what a resource does.
func (f finder) compareLockFiles() {
	old, new := f.lockedProviders(f.base), f.lockedProviders(f.head)
	d := f.rootDiffer()
	for _, e := range d.Bodies(old, new) {
		source := string(e.Path[0].(addrs.Name))
		c := &Edit{Action: e.Action, Location: f.At(e.Range, e.InOld), effect: syntaxdiff.Inert}
		c.Ref = addrs.Ref{Object: addrs.Object{Kind: addrs.File, Name: lockFile}, Path: e.Path[:1]}
		_, c.Provider, _ = strings.Cut(source, "/")
		if len(e.Path) > 2 {
			c.Ref.Path, c.Action = c.Ref.Path.Join(e.Path[2]), syntaxdiff.Changed
		}
		if len(e.Path) <= 2 || e.Path[2] == addrs.Name("version") {
			c.effect, c.starts, c.NewVersion = syntaxdiff.MayFlow, f.usersOf(source, c.Provider), true
			c.oldVersion = lockedVersion(old, source)
			c.newVersion = lockedVersion(new, source)
		}
		f.out.Edits = append(f.out.Edits, c)
		f.because("lock file", e.Range.Filename)
	}
}

// lockedProviders names each block of a side's lock file by its provider.
func (f finder) lockedProviders(s *Side) (named config.Body) {
	name := path.Join(s.Dir, lockFile)
	parsed, err := s.Layout.Values(name)
	body, diagnostics := parsed.Body, slices.Clip(parsed.Diagnostics)
	if err != nil && s.Layout.Has(name) {
		diagnostics = append(diagnostics, config.Unreadable(name, err))
	}
	s.unread = append(s.unread, f.parseErrors(diagnostics)...)
	for _, b := range body.Blocks {
		named.Blocks = append(named.Blocks, &config.Block{Type: strings.ToLower(strings.Join(b.Labels, "/")), Body: b.Body, Range: b.Range})
	}
	return named
}

// lockedVersion returns "" for a provider that is not locked.
func lockedVersion(providers config.Body, source string) (version string) {
	for _, b := range providers.BlocksOf(source) {
		version, _ = config.String(b.Body.Expr("version"))
	}
	return version
}
