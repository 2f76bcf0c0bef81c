// Package filerefs finds the names of the files that a configuration can read.
//
// It does not use package eval, which gives the one value that an expression
// has under one environment's variables. Production's may not be in the
// repository, so this gives every text that any branch and any variable can
// make, with holes for the parts that are not known. The two share the rest:
// package trace walks the expressions, and package funcs applies the functions.
//
// A name with holes may be any file in the repository that fits its known parts.
// Only where a variable alone gives the name, or could replace a directory
// that is known, is the file taken to lie under the root module.
//
// No schema says which arguments of a resource are local paths. One is a possible read
// where its name ends in a word such as dir, file or chart, or its text uses
// path.module, ./ or the like, and where its known start names something in the
// repository. A directory that holds the module itself, or over 1,000 files, is one
// pattern.
package filerefs

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/partial"
	"github.com/refgraph/refgraph/internal/lang/trace"
)

// A Namer finds the names of the files that calls read, in one tree of modules.
// It is safe for concurrent use.
type Namer struct {
	mu       sync.Mutex
	files    *datafiles.Reader
	variable func(*config.Object) cty.Value

	reads      map[callIn]*reader
	known      map[namedValue][]text
	names      map[text][]FileName
	matches    map[FileName][]string
	contents   map[string]*cty.Value
	isFollowed map[*cty.Value]bool
	depth      int
}

// NewNamer returns a namer for which a root variable may hold anything, and in
// particular the value that variable gives for it.
func NewNamer(files *datafiles.Reader, variable func(*config.Object) cty.Value) *Namer {
	return &Namer{
		files: files, variable: variable, known: map[namedValue][]text{}, contents: map[string]*cty.Value{},
		reads: map[callIn]*reader{}, names: map[text][]FileName{}, matches: map[FileName][]string{},
		isFollowed: map[*cty.Value]bool{},
	}
}

// A Read is a name that a call can read.
type Read struct {
	FileName
	Call *trace.FileCall
	// Template is the template file that holds the call, where that is certain.
	Template string
}

// Reads returns every name that a call can read in one module of the tree,
// whichever branches are taken, and those that the templates it renders can.
func (n *Namer) Reads(f *trace.FileCall, in *config.Tree) []Read { return n.read(f, in).found }

// RendersVolatile reports whether a call in one module of the tree renders a template, of
// those whose text is known, that calls a function which gives another value in every plan.
func (n *Namer) RendersVolatile(f *trace.FileCall, in *config.Tree) bool {
	needs := funcs.Lookup(f.Function()).Needs
	return (needs == funcs.TemplateFile || needs == funcs.TemplateText) && n.read(f, in).isVolatile
}

func (n *Namer) read(f *trace.FileCall, in *config.Tree) *reader {
	n.mu.Lock()
	defer n.mu.Unlock()
	r := n.reads[callIn{f, in}]
	if r == nil {
		r = &reader{Namer: n, tree: in, rendered: map[rendering]int{}}
		r.call(f, "")
		n.reads[callIn{f, in}] = r
	}
	return r
}

type callIn struct {
	call *trace.FileCall
	tree *config.Tree
}

// Matches returns the files that a name stands for.
func (n *Namer) Matches(name FileName) []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.match(name)
}

// MayRead reports whether a call in one module of the tree can read any of some
// paths in the file system, which need not exist. A call that the module does
// not hold, such as one in a template, can.
func (n *Namer) MayRead(in *config.Tree, call config.Expr, paths []string) bool {
	var reads []Read
	for _, f := range trace.For(in.Module, nil).FileCalls() {
		if f.Expr == call {
			reads = append(reads, n.Reads(f, in)...)
		}
	}
	if c, isCall := call.(*hclsyntax.FunctionCallExpr); isCall && !funcs.Lookup(config.FunctionName(c)).IsKnown() {
		return slices.ContainsFunc(reads, func(r Read) bool { return n.holds(r.FileName, paths) })
	}
	return len(reads) == 0 || slices.ContainsFunc(reads, func(r Read) bool { return n.mayName(r.FileName, paths) })
}

// holds reports whether a text that may be no path at all names one of some files, or a directory of one.
func (n *Namer) holds(name FileName, paths []string) bool {
	if name.Guess || name.Path == "" {
		return false
	}
	pattern := n.files.Clean(name.Path)
	if !name.Glob {
		pattern = datafiles.Escape(pattern)
	}
	pattern = path.Join(datafiles.Escape(n.files.Root), pattern)
	return slices.ContainsFunc(paths, func(file string) bool {
		return datafiles.Matches(pattern, file) || datafiles.Matches(path.Join(pattern, "**"), file)
	})
}

// mayName compares only the last segments, as links and a unit's directory give
// a file other ways to it. A link is resolved where the graph lists it too.
func (n *Namer) mayName(name FileName, paths []string) bool {
	last := path.Base(name.Path)
	if path.IsAbs(name.Path) && last == "**" {
		return false // all of a directory outside the repository
	}
	if !name.Glob {
		last = datafiles.Escape(last)
	}
	fits := func(file string) bool {
		matches, err := doublestar.Match(last, path.Base(file))
		return matches || err != nil
	}
	isLinkToOne := func(match string) bool {
		target, _ := n.files.Resolve(match)
		return slices.Contains(paths, target)
	}
	mayHoldSlash := name.Glob && strings.Contains(last, "}")
	if mayHoldSlash || slices.ContainsFunc(paths, fits) {
		return true
	}
	return !name.Guess && slices.ContainsFunc(n.Matches(name), isLinkToOne)
}

// A reader gathers the reads of one call.
type reader struct {
	*Namer
	tree       *config.Tree
	found      []Read
	rendered   map[rendering]int
	isVolatile bool
}

func (r *reader) call(f *trace.FileCall, template string) {
	s := search{Namer: r.Namer, fuel: new(nameFuel), tree: r.tree, object: f.Object}
	needs := funcs.Lookup(f.Function()).Needs
	if needs == funcs.TemplateText {
		r.renderString(s, f, template)
		return
	}
	for _, t := range s.ofCall(f) {
		for _, name := range r.fileNames(t) {
			r.found = append(r.found, Read{name, f, template})
			if needs == funcs.TemplateFile {
				r.renderFiles(name, f, template)
			}
		}
	}
	if f.RunsProgram() {
		r.program(s, f)
	}
}

func (s search) ofCall(f *trace.FileCall) (texts []text) {
	if f.IsArgument() {
		for _, operand := range f.Operands() {
			for _, path := range f.Paths {
				texts = append(texts, withWords(s.texts(operand, path, f.Env))...)
			}
		}
		return texts
	}
	call := f.Expr.(*hclsyntax.FunctionCallExpr)
	if call.ExpandFinal {
		return []text{{raw: partial.Hole}}
	}
	texts = s.texts(call.Args[0], nil, f.Env)
	if f.Function() == "fileset" && len(call.Args) > 1 {
		texts = concatenate(concatenate(texts, []text{{raw: "/"}}), s.patterns(call.Args[1], f.Env))
	}
	return texts
}

// withWords returns some texts, each followed by those of its words that may be paths.
func withWords(texts []text) (all []text) {
	for _, t := range texts {
		all = append(all, t)
		for _, word := range datafiles.PathsIn(t.raw) {
			all = append(all, text{raw: word, private: t.private})
		}
	}
	return all
}
