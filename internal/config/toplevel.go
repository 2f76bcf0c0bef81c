package config

import "path"

// Loose returns what a module's files hold at their top level that neither
// declares an object nor is a setting: moved and removed blocks, and whatever
// this language version lacks.
func (l *Loader) Loose(m *Module) Body {
	type key struct{}
	return Derive(m, key{}, func() (loose Body) {
		known := []string{"locals", "terraform", "import"}
		for typ := range blockKinds {
			known = append(known, typ)
		}
		names, _ := l.fileNames(m.Dir) // they were listed once, to make m
		for _, name := range names {
			loose = loose.join(l.file(path.Join(m.Dir, name)).body.Without(known...))
		}
		return loose
	})
}
