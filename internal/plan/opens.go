package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// opens returns the arguments of an instance of the head that name an edited file, or a
// directory of one. The provider may read it, and plan a change though no argument differs.
func (p *planner) opens(in *eval.Instance) (names []string) {
	if len(p.Head.EditedFiles) == 0 || p.Head.Files == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(in.Arguments())) {
		for _, v := range cty.DeepValues(in.Arguments()[name]) {
			v, _ = v.Unmark()
			if v.Type() == cty.String && v.IsKnown() && !v.IsNull() && p.namesEdited(name, v.AsString()) {
				names = append(names, name)
				break
			}
		}
	}
	return names
}

func (p *planner) namesEdited(argument, name string) bool {
	files := p.Head.Files
	full, err := files.Source.Join(files.Root, files.Relative(name))
	if err != nil || name == "" {
		return false
	}
	// A bare word, or ".", is a directory only where the argument's name says so.
	mayBeDirectory := strings.Contains(strings.Trim(name, "/"), "/") ||
		slices.ContainsFunc([]string{"dir", "directory", "path", "chart", "context", "source"}, func(end string) bool { return strings.HasSuffix(argument, end) })
	return slices.ContainsFunc(p.Head.EditedFiles, func(file string) bool { return file == full || mayBeDirectory && config.Within(full, file) })
}
