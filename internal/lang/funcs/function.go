package funcs

import (
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// A Function is a row of the table: what a built-in function is worth, and what
// the tracer and the evaluator may assume of it. Each zero field assumes nothing.
type Function struct {
	// Its value comes from direct, or from fn with an optional shortcut and
	// guard, or else from the evaluator, which has what it Needs.

	// direct gets the arguments as given, and itself answers for their
	// number, types, marks and size.
	direct impl
	fn     function.Function
	// shortcut answers common calls without the walks over every argument
	// that fn makes. Its arguments are unconverted and marked only inside.
	shortcut func(args []cty.Value) (cty.Value, bool)
	// guard refuses a call that would run away. Its arguments are converted
	// and unmarked, and may be unknown or null.
	guard   func(args []cty.Value) error
	decodes bool // one text, which is worth doing once
	Needs   Need

	Flow Flow
	// Arity is the number of arguments for which Flow holds, or 0 for any number.
	Arity    int
	Result   Kind
	Converts cty.Type // its argument to this type

	// Shallow says that it looks only at the top of each argument.
	Shallow bool
	// OnlyMarks says that it acts on marks, and leaves an unknown the one that it was.
	OnlyMarks bool
	// ReplacesEphemeral says that it acts on such marks anywhere in its argument.
	ReplacesEphemeral bool
	// Strict says that a real plan knows nothing of the result unless it knows all of the first argument.
	Strict bool
	// Propagates says that an unknown anywhere in an argument leaves one in the
	// result. PropagatesFirst says so of the first argument.
	Propagates, PropagatesFirst bool

	// KeepsMembers says that the result has the strings of its argument, in any order.
	KeepsMembers bool
	// KeepsHoles says that it copies the holes of a partial text to its result.
	KeepsHoles bool
	// CutsStart and CutsEnd say which end of a path it can take off.
	CutsStart, CutsEnd bool
}

// Lookup returns the row of a function, named without "core::". That of an
// unknown function assumes nothing. The caller must not change it.
func Lookup(name string) *Function {
	if f := table()[name]; f != nil {
		return f
	}
	return unknownFunction
}

var unknownFunction = &Function{}

// IsKnown reports whether the function has a row.
func (f *Function) IsKnown() bool { return f != unknownFunction }

// Volatile returns the names of the functions that need the [Moment]. The caller must not change them.
func Volatile() []string { return volatile() }

var volatile = sync.OnceValue(func() (names []string) {
	for name, f := range table() {
		if f.Needs == Moment {
			names = append(names, name)
		}
	}
	return names
})

// A Need is what a function's value depends on, beyond the values of its arguments.
type Need uint8

// The needs.
const (
	Nothing      Need = iota
	Syntax            // its arguments as expressions
	FileContent       // of the file that its first argument names
	FileNames         // which files exist, at or under its first argument
	TemplateFile      // a file's content, and all that it reads as a template
	TemplateText      // all that its first argument reads as a template
	Machine           // where the repository or the home directory lies
	Moment            // the time or chance, so that every plan has another value
)

// ReadsFile reports whether the first argument names a file to read, or a directory to list.
func (f *Function) ReadsFile() bool {
	return f.Needs == FileContent || f.Needs == FileNames || f.Needs == TemplateFile
}

// ConvertsArgument reports whether the parameter at an index is declared to be a string, a number or a bool.
func (f *Function) ConvertsArgument(i int) bool {
	if f.fn == (function.Function{}) {
		return false
	}
	param := f.fn.VarParam()
	if params := f.fn.Params(); i < len(params) {
		param = &params[i]
	}
	return param != nil && param.Type.IsPrimitiveType()
}

// A Flow says how the keys and the elements of the arguments reach the result.
type Flow uint8

// The flows.
const (
	Whole        Flow = iota // any part of any argument can decide any part of the result
	Passes                   // the argument, with its keys
	FirstValid               // the first argument that does not fail
	FirstPresent             // the first argument that is not null or empty
	Merges                   // each key, from the last argument that has it
	Moves                    // the elements of every argument, at other indexes
	Lists                    // as Moves, but a list keeps its indexes
	Slices                   // some elements of the first argument, which the others pick
	Zips                     // the elements of the second argument, at the keys in the first
	Flattens                 // the leaves of nested sequences
	Combines                 // each way to take an element from every argument
	LooksUp                  // the element at a key, or else a default
	Indexes                  // the element at an index that wraps around
	Unwraps                  // the only element, or null
	Counts                   // the argument's shape, as a number
	ListsKeys                // the argument's shape, as a list
	Succeeds                 // whether the argument fails
)

// Selects reports whether the result is one element of the first argument.
func (f Flow) Selects() bool { return f == LooksUp || f == Indexes || f == Unwraps }

// A Kind is what a result is, whatever the arguments are.
type Kind uint8

// The kinds. A list may be a tuple, and a map an object.
const (
	Any Kind = iota
	Primitive
	List
	PrimitiveList
	Set
	ListOrSet
	Map
)
