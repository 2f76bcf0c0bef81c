package trace

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
)

// A FileCall is a call of a function that reads files.
type FileCall struct {
	call   *callExpr
	object *config.Object
	env    *env
}

func readsFile(call *callExpr) bool {
	switch config.FunctionName(call) {
	case "file", "filebase64", "fileexists", "fileset", "templatefile",
		"filebase64sha256", "filebase64sha512", "filemd5", "filesha1", "filesha256", "filesha512":
		return len(call.Args) > 0
	}
	return false
}

// NamesOnly reports whether the call sees which files exist, and not their content.
func (f *FileCall) NamesOnly() bool {
	name := config.FunctionName(f.call)
	return name == "fileexists" || name == "fileset"
}

// IsTemplate reports whether the file is a template, which may read others.
func (f *FileCall) IsTemplate() bool { return config.FunctionName(f.call) == "templatefile" }

// Range returns where the call is.
func (f *FileCall) Range() hcl.Range { return f.call.Range() }

// A Namer finds the names of the files that calls read, in one tree of modules.
// It is not safe for concurrent use.
type Namer struct {
	variable func(*config.Object) cty.Value
	known    map[namedValue][]text
	names    map[text]FileName
	depth    int
}

// NewNamer returns a namer for which a root variable may hold anything, and in
// particular the value that variable gives for it.
func NewNamer(variable func(*config.Object) cty.Value) *Namer {
	return &Namer{variable: variable, known: map[namedValue][]text{}, names: map[text]FileName{}}
}

// Names returns every name that a call can read in one module of the tree,
// whichever branches are taken.
func (n *Namer) Names(f *FileCall, in *config.Tree) []FileName {
	s := nameSearch{Namer: n, fuel: new(nameFuel), tree: in, object: f.object}
	texts := s.texts(f.call.Args[0], nil, f.env)
	if config.FunctionName(f.call) == "fileset" && len(f.call.Args) > 1 {
		texts = concatenate(concatenate(texts, []text{{raw: "/"}}), s.patterns(f.call.Args[1], f.env))
	}
	if f.call.ExpandFinal {
		texts = anyText
	}
	var names []FileName
	for _, t := range texts {
		names = append(names, n.fileName(t))
	}
	return names
}

// TemplateCalls returns the calls in a template file that read other files.
// The template's variables count as unknown.
func TemplateCalls(template config.Expr) (calls []*FileCall) {
	config.Contains(template, func(e config.Expr) bool {
		if call, ok := e.(*callExpr); ok && readsFile(call) {
			calls = append(calls, &FileCall{call: call, object: &config.Object{}})
		}
		return false
	})
	return calls
}

func (n *Namer) fileName(t text) FileName {
	name, ok := n.names[t]
	if !ok {
		name = t.fileName()
		n.names[t] = name
	}
	return name
}
