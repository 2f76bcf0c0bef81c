package terragrunt

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
)

// A block is a block and the file that it is written in.
type block struct {
	*config.Block
	in *file
}

func label(b *config.Block) string {
	if len(b.Labels) == 0 {
		return ""
	}
	return b.Labels[0]
}

func invalid(at hcl.Range, format string, args ...any) config.Diagnostic {
	return config.Errorf("invalid-unit", at, format, args...).Unread()
}

func (f *file) required(b *config.Block, name string) config.Expr {
	e := b.Body.Expr(name)
	if e == nil {
		f.unit.report(invalid(b.Range, "The %s block has no %s", b.Type, name).Because("The argument %q is required.", name))
	}
	return e
}

// isSet reports whether an argument certainly has a value.
func (f *file) isSet(body config.Body, name string, want cty.Value) bool {
	if e := body.Expr(name); e != nil {
		got, known := text(f.value(e))
		wanted, _ := text(want)
		return known && got == wanted
	}
	return false
}

// argument returns the value of one, which is null where it is not set.
func (b block) argument(name string) cty.Value {
	if e := b.Body.Expr(name); e != nil {
		return b.in.value(e)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// assignable lists the blocks that may be written as an argument.
var assignable = []string{"generate", "remote_state"}

// blocks returns the blocks of one type that count for f. Of those with one
// label the last stands, in the place of the first.
func (f *file) blocks(typ string) (found []block) {
	for _, in := range f.merged() {
		for _, b := range slices.Concat(in.body.BlocksOf(typ), in.assigned(typ)) {
			found = replace(found, block{b, in.file})
		}
	}
	return found
}

func replace(blocks []block, b block) []block {
	i := slices.IndexFunc(blocks, func(old block) bool { return label(old.Block) == label(b.Block) })
	if i < 0 {
		return append(blocks, b)
	}
	blocks[i] = b
	return blocks
}

// assigned returns the blocks that are written as an argument, as in
// generate = local.common.generate.
func (f *file) assigned(typ string) (blocks []*config.Block) {
	a := f.body.Attr(typ)
	if a == nil || !slices.Contains(assignable, typ) {
		return nil
	}
	v := f.value(a.Expr)
	if !v.IsKnown() {
		f.unit.leaveOut(typ, a.Range, v)
		f.unit.report(config.Warningf("unknown-value", a.Range, "%s depends on an unknown value", typ).Because("It is left out.").Unread())
	}
	byLabel := members(v)
	if typ != "generate" && byLabel != nil {
		byLabel = map[string]cty.Value{"": v}
	}
	for _, name := range slices.Sorted(maps.Keys(byLabel)) {
		b := &config.Block{Type: typ, Labels: []string{name}, Range: a.Range}
		arguments := members(byLabel[name])
		for _, argument := range slices.Sorted(maps.Keys(arguments)) {
			b.Body.Attrs = append(b.Body.Attrs, &config.Attr{Name: argument, Expr: literal(arguments[argument], a.Range), Range: a.Range})
		}
		blocks = append(blocks, b)
	}
	return blocks
}
