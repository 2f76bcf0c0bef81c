package config

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/memo"
)

// A Module is the configuration in one directory.
type Module struct {
	Dir     string
	Objects []*Object // in source order
	// Settings is the terraform blocks, merged.
	Settings    Body
	Moves       []Move
	Removed     []Removal
	Diagnostics []Diagnostic

	workDir string // of one that is composed
	files   []*file
	broken  []*file // those that could not be read whole
	byName  map[Name]*Object
	derived memo.Map[any, any]
}

// A Name identifies an object within its module.
type Name struct {
	Kind       addrs.Kind
	Type, Name string
}

// SettingsName is the object that stands for the terraform block, and for
// blocks of a newer language, where they refer to anything.
var SettingsName = Name{Kind: addrs.Provider, Name: "terraform"}

// NameOf returns the part of an address that is local to its module.
func NameOf(o addrs.Object) Name { return Name{o.Kind, o.Type, o.Name} }

// In returns the object's address under a chain of calls.
func (n Name) In(module addrs.Module) addrs.Object {
	return addrs.Object{Module: module, Kind: n.Kind, Type: n.Type, Name: n.Name}
}

func (n Name) String() string { return n.In(nil).String() }

// A Move is a moved block. Its addresses are relative to the module.
type Move struct {
	From, To addrs.Object
	Range    hcl.Range
}

// A Removal is a removed block.
type Removal struct {
	From    addrs.Object
	Destroy Expr // nil where the block does not say
	Range   hcl.Range
}

// Lookup returns the object of that name, or nil. A nil module has none.
func (m *Module) Lookup(name Name) *Object {
	if m == nil {
		return nil
	}
	return m.byName[name]
}

// MayHide reports whether a file that could not be read whole may hold a word,
// in which case its absence from the module proves nothing.
func (m *Module) MayHide(word string) bool {
	return slices.ContainsFunc(m.broken, func(f *file) bool { return f.src == nil || bytes.Contains(f.src, []byte(word)) })
}

// HidesAsMuchAs reports whether all that could not be read of a module is also part of
// another. It then declares nothing that the other shows, as nothing is declared twice.
func (m *Module) HidesAsMuchAs(other *Module) bool {
	return !slices.ContainsFunc(m.broken, func(f *file) bool {
		return f.unshown == "" || !slices.ContainsFunc(other.broken, func(twin *file) bool { return twin.unshown == f.unshown })
	})
}

// IsAfterSyntaxError reports whether the first error in an object's file comes
// before the object ends, as far as the start of the next one shows.
func (m *Module) IsAfterSyntaxError(o *Object) bool {
	for _, f := range m.broken {
		if f.name == o.Range.Filename && f.diagnostics[0].Code == "syntax" && !strings.HasSuffix(f.name, ".json") {
			return !slices.ContainsFunc(f.body.Blocks, func(b *Block) bool {
				return o.Range.Start.Byte < b.Range.Start.Byte && b.Range.Start.Byte <= f.diagnostics[0].Range.Start.Byte
			})
		}
	}
	return false
}

// OfKind returns the objects of one kind, in source order.
func (m *Module) OfKind(kind addrs.Kind) []*Object {
	type ofKind addrs.Kind
	return Derive(m, ofKind(kind), func() (objects []*Object) {
		for _, o := range m.Objects {
			if o.Kind == kind {
				objects = append(objects, o)
			}
		}
		return objects
	})
}

// Names returns the names of the objects of one kind, each after its type if it has one.
func (m *Module) Names(kind addrs.Kind) (names []string) {
	for _, o := range m.OfKind(kind) {
		names = append(names, strings.TrimPrefix(o.Type+"."+o.Name.Name, "."))
	}
	return names
}

// HasBackend reports whether the module says where its state is kept.
func (m *Module) HasBackend() bool {
	return len(m.Settings.BlocksOf("backend"))+len(m.Settings.BlocksOf("cloud")) > 0
}

// Derive computes something from a module once, however many calls, roots and
// revisions share the module. Keys work as a context's do.
func Derive[T any](m *Module, key any, compute func() T) T {
	return m.derived.Get(key, func() any { return compute() }).(T)
}

// TryDerive is [Derive] for what can fail.
func TryDerive[T any](m *Module, key any, compute func() (T, error)) (T, error) {
	derived, err := m.derived.Try(key, func() (any, error) { return compute() })
	v, _ := derived.(T) // a nil interface, beside an error
	return v, err
}

// Template is [ParseTemplate], once for each template that a module renders. The module may be nil.
func (m *Module) Template(text, file string, start hcl.Pos) (Expr, error) {
	if m == nil {
		return ParseTemplate(text, file, start)
	}
	type key struct {
		text, file string
		start      hcl.Pos
	}
	return TryDerive(m, key{text, file, start}, func() (Expr, error) { return ParseTemplate(text, file, start) })
}

// splitProvider takes "aws.east" apart.
func splitProvider(name string) (local, alias string) {
	local, alias, _ = strings.Cut(name, ".")
	return local, alias
}

// OtherBlocks returns what a module's files hold at their top level that neither
// declares an object nor is a setting: moved and removed blocks, and whatever
// this language version lacks, be it a block among locals.
func (m *Module) OtherBlocks() Body {
	type key struct{}
	return Derive(m, key{}, func() (other Body) {
		known := slices.AppendSeq([]string{"locals", "terraform", "import"}, maps.Keys(blockKinds))
		for _, f := range m.files {
			other = other.join(f.body.Without(known...))
			for _, b := range f.body.BlocksOf("locals") {
				if len(b.Body.Blocks) > 0 {
					other.Blocks = append(other.Blocks, &Block{Type: b.Type, Body: Body{Blocks: b.Body.Blocks}, Range: b.Range})
				}
			}
		}
		return other
	})
}
