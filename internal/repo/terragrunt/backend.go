package terragrunt

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
)

// remoteState returns the unit's remote_state block, whose Block is nil where
// there is none, and what its generate argument holds.
func (u *Unit) remoteState() (b block, generate map[string]cty.Value) {
	for _, b = range u.main.blocks("remote_state") {
		v := b.argument("generate")
		generate = members(v)
		if !v.IsWhollyKnown() {
			u.drop("remote_state.generate", b.Range, v)
		}
	}
	return b, generate
}

// setBackend gives the module the backend that remote_state describes, over
// the arguments that its own block of that type has.
func (u *Unit) setBackend(m *config.Module) {
	b, _ := u.remoteState()
	if b.Block == nil || b.in.required(b.Block, "backend") == nil {
		return
	}
	typ, known := text(b.argument("backend"))
	if !known {
		u.drop("remote_state", b.Range, b.argument("backend"), b.argument("config"))
		u.report(config.Warningf("unknown-value", b.Range, "The backend depends on an unknown value").Because("It is left out.").Unread())
		return
	}
	backend := &config.Block{Type: "backend", Labels: []string{typ}, Range: b.Range}
	for _, own := range m.Settings.BlocksOf("backend") {
		if label(own) == typ {
			backend.Body = own.Body
		}
	}
	if e := b.Body.Expr("config"); e != nil {
		settings := b.in.settings(e)
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			backend.Body = backend.Body.Without(name)
			backend.Body.Attrs = append(backend.Body.Attrs, settings[name])
		}
	}
	m.Settings = m.Settings.Without("backend")
	m.Settings.Blocks = append(m.Settings.Blocks, backend)
}

// settings returns the members of an object as arguments, each at its own line where it has one.
func (f *file) settings(e config.Expr) map[string]*config.Attr {
	all := map[string]*config.Attr{}
	for _, layer := range f.layers(e) {
		if !layer.IsKnown() {
			f.unit.drop("remote_state.config", e.Range(), layer)
		}
		settings := members(layer)
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			v := settings[name]
			at := e.Range()
			if object, ok := config.Unwrap(e).(*hclsyntax.ObjectConsExpr); ok && config.Member(object, name) != nil {
				at = itemRange(*config.Member(object, name))
			}
			if !eval.Showable(v) {
				f.unit.drop("remote_state.config."+name, at, v)
			}
			if t, _ := text(v); strings.HasPrefix(t, anyMachine) {
				name, _ := f.unit.join(".", t)
				v = cty.StringVal(config.Rel(f.unit.Dir, name))
			}
			all[name] = &config.Attr{Name: name, Expr: constant(v, at), Range: at}
		}
	}
	return all
}
