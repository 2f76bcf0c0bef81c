package config

// Loose returns what a module's files hold at their top level that neither
// declares an object nor is a setting: moved and removed blocks, and whatever
// this language version lacks.
func (m *Module) Loose() Body {
	type key struct{}
	return Derive(m, key{}, func() (loose Body) {
		known := []string{"locals", "terraform", "import"}
		for typ := range blockKinds {
			known = append(known, typ)
		}
		for _, f := range m.files {
			loose = loose.join(f.body.Without(known...))
		}
		return loose
	})
}
