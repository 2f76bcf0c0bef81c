package plan

import (
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/convention"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// opens returns the arguments of an instance of the head that name an edited file, or a
// directory of one. The provider may read it, and plan a change though no argument differs.
func (p *planner) opens(in *eval.Instance) (names []string) {
	for _, ref := range p.opened {
		if len(ref.Path) == 0 || !ref.Object.Overlaps(in.Addr) {
			continue
		}
		name, _ := ref.Path[0].(addrs.Name)
		isCommand := string(name) == convention.Programs[in.Object.Type].Command
		if isCommand || p.mayNameEdited(valueIn(in.Arguments(), string(name)), excludedBy(in)) {
			names = append(names, string(name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// mayNameEdited narrows what the graph says of all instances to those whose own value allows it.
func (p *planner) mayNameEdited(argument cty.Value, excluded []string) bool {
	for _, v := range cty.DeepValues(argument) {
		v, _ = v.Unmark()
		if !v.IsKnown() {
			return true
		}
		if v.Type() != cty.String || v.IsNull() {
			continue
		}
		holdsEdited := func(name string) bool { return p.holdsEdited(name, excluded) }
		if holdsEdited(v.AsString()) || slices.ContainsFunc(datafiles.PathsIn(v.AsString()), holdsEdited) {
			return true
		}
	}
	return false
}

// holdsEdited reports whether a name is that of an edited file, or of a directory
// that has one, or a link to one, which no pattern excludes.
func (p *planner) holdsEdited(name string, excluded []string) bool {
	files := p.Head.Files
	named, err := files.Resolve(name)
	if err != nil { // it may be what is deleted
		named = path.Join(files.Root, files.Clean(name))
	}
	for _, file := range p.Head.EditedFiles {
		if config.Within(named, file) && !isExcluded(config.Rel(named, file), excluded) {
			return true
		}
	}
	linkedBefore := p.Base != nil && p.Base.Files != nil && p.Base.Files.LinksTo(name, p.Head.EditedFiles)
	return linkedBefore || files.LinksTo(name, p.Head.EditedFiles)
}

// excludedBy returns the patterns that an archive is known to leave out.
func excludedBy(in *eval.Instance) (patterns []string) {
	archive, isArchive := convention.Archives[in.Object.Type]
	if !isArchive {
		return nil
	}
	for _, v := range cty.DeepValues(valueIn(in.Arguments(), archive.Excludes)) {
		if v, _ = v.Unmark(); v.IsKnown() && !v.IsNull() && v.Type() == cty.String {
			patterns = append(patterns, v.AsString())
		}
	}
	return patterns
}

// isExcluded reports whether a pattern matches a file, or a directory above it.
func isExcluded(file string, patterns []string) bool {
	for ; file != "."; file = path.Dir(file) {
		if slices.ContainsFunc(patterns, func(pattern string) bool { return datafiles.Matches(pattern, file) }) {
			return true
		}
	}
	return false
}
