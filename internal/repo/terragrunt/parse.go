package terragrunt

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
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

// parseVariants reads all variants of a file, and sets the parsed files' Partial where code is left out.
// Conditions may be tied to each other, as two tests of one value are, so a
// variant of several choices that is not valid is taken never to come about.
func (u *Unit) parseVariants(name string, w workFile) (variants []variant, files []config.File, err error) {
	all := w.variants()
	var skipped []variant
	for i, v := range all {
		f, err := u.parseVariant(name, v, u.loader.File, u.loader.Parse)
		if err != nil {
			return nil, nil, err
		}
		fails := len(f.Diagnostics) > 0
		mayBeTied := v.rendering != nil && len(v.choices) > 1
		isLastHope := variants == nil && i == len(all)-1
		if mayBeTied && !isLastHope && (fails || declaresTwice(f.Body)) {
			skipped = append(skipped, v)
			continue
		}
		if v.rendering != nil && (v.gaps || fails && len(v.unknowns) > 0) {
			f.Diagnostics = nil
			f.Partial = true
			if !fails && len(all) == 1 {
				f.Unshown = eval.Identity(cty.TupleVal(v.leftOut))
			}
		}
		variants = append(variants, v)
		files = append(files, f)
	}
	// Text that only such variants have may be at fault, or valid for other values.
	if slices.ContainsFunc(skipped, func(v variant) bool { return !v.isCoveredBy(variants) }) {
		files[0].Partial = true
	}
	return variants, files, nil
}

func declaresTwice(body config.Body) bool {
	blocks := withOneLocals(body.Blocks)
	for i, b := range blocks {
		isRepeated := func(a *config.Attr) bool { return b.Body.Attr(a.Name) != a }
		if slices.ContainsFunc(b.Body.Attrs, isRepeated) || slices.ContainsFunc(blocks[:i], func(other *config.Block) bool { return isTwin(b, other) }) {
			return true
		}
	}
	return false
}

// parseFile returns what declares all that any of a file's variants does.
func (u *Unit) parseFile(name string, w workFile) (p parsedFile, err error) {
	p.in = w.by.in
	variants, files, err := u.parseVariants(name, w)
	if err != nil {
		return p, err
	}
	var rest config.Body
	written := map[*config.Attr]string{}
	for i, f := range slices.Backward(files) {
		p.Partial = p.Partial || f.Partial
		p.Diagnostics = append(p.Diagnostics, f.Diagnostics...)
		if len(variants) > 1 {
			variants[i].noteTexts(f.Body, config.Text(variants[i].text(u)), written)
		}
		if i < len(variants)-1 {
			f.Body = either{variants[i].condition(), &rest, written}.files(f.Body, p.Body)
		}
		p.Body = f.Body
	}
	if p.Partial {
		u.report(config.Warningf("unknown-value", w.by.Range, "Part of the generated %s depends on an unknown value", name).
			Because("What that part declares is left out.").Unread())
		u.leaveOut(w.by.name(), w.by.Range, w.content())
		p.Unshown = cmp.Or(files[0].Unshown, eval.Identity(w.content()))
	}
	switch only := variants[0]; {
	case len(variants) > 1:
		for _, a := range w.by.Body.Attrs {
			p.insertions = append(p.insertions, insertion{first: -1, last: math.MaxInt, expr: reference(a.Range, thisBlock, addrs.Name(label(w.by.Block)), addrs.Name(a.Name))})
		}
	case only.rendering != nil:
		p.insertions = only.insertionsByLine()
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
func (u *Unit) parseVariant(name string, v variant, read func(string) (config.File, error), parse func([]byte, string, config.Origins) (config.File, error)) (config.File, error) {
	if v.rendering == nil {
		return read(v.stored)
	}
	if v.by.in == nil {
		return config.File{}, nil
	}
	place, origins := v.by.in.stored, v.origins
	if path.Ext(name) == ".json" || path.Ext(place) == ".json" {
		place = path.Join(u.Dir, name) // only the name tells the syntax
		origins = nil
	}
	f, err := parse([]byte(v.String()), place, origins)
	f.Body = v.restore(f.Body)
	return f, err
}
