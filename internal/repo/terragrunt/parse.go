package terragrunt

import (
	"maps"
	"math"
	"path"
	"slices"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// A parsedFile is a file of the root module.
type parsedFile struct {
	config.File
	// insertions holds what its text is made from, in another file.
	insertions []insertion
	in         *file
}

// parse reads the root module's files, in the order of their names.
func (u *Unit) parse(files map[string]workFile) (parsed []parsedFile, err error) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !isRootFile(name) })
	for _, name := range config.ModuleFiles(names) {
		p, err := u.parseFile(name, files[name])
		if err != nil {
			return nil, err
		}
		p.Name = name
		parsed = append(parsed, p)
	}
	return parsed, nil
}

// parseFile returns what declares all that any of a file's variants does.
func (u *Unit) parseFile(name string, w workFile) (p parsedFile, err error) {
	p.in = w.by.in
	variants := w.variants()
	var rest config.Body
	for i, v := range slices.Backward(variants) {
		f, err := u.parseVariant(name, v, u.loader.File, u.loader.Parse)
		if err != nil {
			return p, err
		}
		// Conditions may be tied to each other, so a variant that does not parse may never come about.
		mayBeValid := v.rendering != nil && (len(v.unknowns) > 0 || len(v.choices) > 1)
		if len(f.Diagnostics) > 0 && mayBeValid || v.rendering != nil && v.gaps {
			u.report(config.Warningf("unknown-value", w.by.Range, "Part of the generated %s depends on an unknown value", name).
				Because("What that part declares is left out.").Unread())
			u.leaveOut(w.by.name(), w.by.Range, w.content())
			f.Diagnostics = nil
			p.Partial = true
		}
		p.Diagnostics = append(p.Diagnostics, f.Diagnostics...)
		if i < len(variants)-1 {
			f.Body = either{v.condition(), &rest}.files(f.Body, p.Body)
		}
		p.Body = f.Body
	}
	switch only := variants[0]; {
	case len(variants) > 1:
		for _, a := range w.by.Body.Attrs {
			p.insertions = append(p.insertions, insertion{last: math.MaxInt, expr: reference(a.Range, thisBlock, addrs.Name(label(w.by.Block)), addrs.Name(a.Name))})
		}
	case only.rendering != nil:
		p.insertions = only.insertions
	}
	if len(rest.Blocks) > 0 {
		u.unmodelled.Blocks = append(u.unmodelled.Blocks, &config.Block{Type: "generate", Labels: w.by.Labels, Body: rest, Range: w.by.Range})
		for _, v := range variants {
			u.drop(w.by.name(), w.by.Range, v.condition())
		}
	}
	return p, nil
}

// parseVariant reads a variant of the file of a name, with the functions for its syntax.
func (u *Unit) parseVariant(name string, v variant, read func(string) (config.File, error), parse func([]byte, string) (config.File, error)) (config.File, error) {
	if v.rendering == nil {
		return read(v.stored)
	}
	if v.by.in == nil {
		return config.File{}, nil
	}
	place := v.by.in.stored
	if path.Ext(name) == ".json" || path.Ext(place) == ".json" {
		place = path.Join(u.Dir, name) // only the name tells the syntax
	}
	f, err := parse([]byte(v.String()), place)
	f.Body = v.restore(f.Body)
	return f, err
}
