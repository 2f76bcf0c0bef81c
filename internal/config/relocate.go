package config

import (
	"encoding/binary"
	"reflect"
	"sort"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// An Origin says which line generates a text, from an offset up to the next origin's.
type Origin struct{ Byte, Line int }

// Origins are in the order of their offsets.
type Origins []Origin

// key is equal for equal origins.
func (o Origins) key() string {
	var key []byte
	for _, origin := range o {
		key = binary.AppendVarint(key, int64(origin.Byte))
		key = binary.AppendVarint(key, int64(origin.Line))
	}
	return string(key)
}

// relocate gives every place in a file the line that generates it. Offsets stay those of the text.
func (o Origins) relocate(f *file) {
	if len(o) == 0 {
		return
	}
	o.body(f.body)
	for i := range f.diagnostics {
		o.move(&f.diagnostics[i].Range)
	}
}

func (o Origins) move(r *hcl.Range) {
	r.Start.Line = o.lineAt(r.Start.Byte)
	r.End.Line = max(r.Start.Line, o.lineAt(r.End.Byte))
}

func (o Origins) lineAt(offset int) int {
	after := sort.Search(len(o), func(i int) bool { return o[i].Byte > offset })
	return o[max(after-1, 0)].Line
}

func (o Origins) body(body Body) {
	for _, a := range body.Attrs {
		o.move(&a.Range)
		o.expr(a.Expr)
	}
	for _, b := range body.Blocks {
		o.move(&b.Range)
		o.body(b.Body)
		if b.Dynamic != nil {
			o.expr(b.Dynamic.ForEach)
			o.expr(b.Dynamic.Labels)
		}
	}
}

// expr finds ranges by their type, as each kind of node has other names for them.
func (o Origins) expr(e Expr) {
	Contains(e, func(e Expr) bool {
		if key, isKey := e.(*hclsyntax.ObjectConsKeyExpr); isKey {
			o.expr(key.Wrapped)
		} else if e != nil {
			for field, value := range reflect.ValueOf(e).Elem().Fields() {
				if field.Type == reflect.TypeFor[hcl.Range]() {
					o.move(value.Addr().Interface().(*hcl.Range))
				}
			}
		}
		return false
	})
}
