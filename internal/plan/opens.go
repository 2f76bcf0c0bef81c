package plan

import (
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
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
		if p.mayNameEdited(valueIn(in.Arguments(), string(name))) {
			names = append(names, string(name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// mayNameEdited narrows what the graph says of all instances to those whose own value allows it.
func (p *planner) mayNameEdited(argument cty.Value) bool {
	files := p.Head.Files
	for _, v := range cty.DeepValues(argument) {
		v, _ = v.Unmark()
		if !v.IsKnown() {
			return true
		}
		if v.Type() != cty.String || v.IsNull() {
			continue
		}
		named, err := files.Resolve(v.AsString())
		if err != nil { // it may be what is deleted
			named = path.Join(files.Root, files.Clean(v.AsString()))
		}
		if slices.ContainsFunc(p.Head.EditedFiles, func(file string) bool { return config.Within(named, file) }) {
			return true
		}
	}
	return false
}
