package link

import (
	"path"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/lang/filerefs"
	"github.com/refgraph/refgraph/internal/lang/trace"
)

type fileNodes struct {
	objects map[string]*graph.Object
	nodes   map[fileKey]*graph.Node
	calls   map[fileUse][]fileRead
	named   map[fileNaming]*graph.Node
	listed  map[*graph.Node]bool // whose matches are linked
}

func newFileNodes() fileNodes {
	return fileNodes{
		objects: map[string]*graph.Object{}, nodes: map[fileKey]*graph.Node{}, calls: map[fileUse][]fileRead{},
		named: map[fileNaming]*graph.Node{}, listed: map[*graph.Node]bool{},
	}
}

// A fileNaming is all that decides which node a name gives. The calls of a module repeat them.
type fileNaming struct {
	name      filerefs.FileName
	namesOnly bool
	openedIn  *config.Module // nil for a call
	archived  bool
}

type fileKey struct {
	name      string
	namesOnly bool
}

type fileUse struct {
	tree *config.Tree
	call *trace.FileCall
}

type fileRead struct {
	node  *graph.Node
	guess bool
}

// filesOf returns the nodes of the files that a call can read. It links a
// template file to those that it reads in turn.
func (l *Linker) filesOf(tree *config.Tree, call *trace.FileCall) []fileRead {
	reads, ok := l.files.calls[fileUse{tree, call}]
	if ok || l.NoFiles {
		return reads
	}
	for _, read := range l.Namer.Reads(call, tree) {
		at := l.at(read.Call.Expr.Range())
		n := l.namedFile(read.FileName, tree.Module, read.Call, at)
		if n == nil {
			continue
		}
		found := fileRead{n, read.Guess || call.IsArgument()}
		if read.Template == "" {
			reads = append(reads, found)
		} else {
			l.readFiles(graph.Edge{Reader: l.fileNode(fileKey{name: read.Template}, at), Range: at}, found)
		}
	}
	l.files.calls[fileUse{tree, call}] = reads
	return reads
}

func (l *Linker) readFiles(e graph.Edge, reads ...fileRead) {
	for _, read := range reads {
		e := e
		e.Read = read.node
		if read.guess {
			e.Kind = max(e.Kind, graph.Opaque)
		}
		l.edge(e)
	}
}

// namedFile returns the node for a name or a pattern, or nil if that would
// show a value, or a provider would find nothing there.
func (l *Linker) namedFile(name filerefs.FileName, in *config.Module, call *trace.FileCall, at *graph.Range) *graph.Node {
	naming := fileNaming{name: name, namesOnly: call.NamesOnly()}
	if call.IsArgument() {
		naming.openedIn = in
		naming.archived = isArchive(call)
	}
	n, ok := l.files.named[naming]
	if ok {
		return n
	}
	if call.IsArgument() {
		n = l.linkOpened(name, in, call, at)
	} else {
		n = l.linkName(name, call, at)
	}
	l.files.named[naming] = n
	return n
}

func (l *Linker) linkName(name filerefs.FileName, call *trace.FileCall, at *graph.Range) *graph.Node {
	clean := l.Files.Clean(name.Path)
	if name.Glob && !datafiles.Tame(clean) {
		clean = path.Join(config.Rel(l.Files.Root, l.Files.Boundary), "**")
		name = filerefs.FileName{Glob: true, Guess: true, Anywhere: true}
	}
	var matches []string
	if name.Private || !name.Guess {
		matches = l.Namer.Matches(name)
	}
	if name.Private && len(matches) == 0 || clean == "." {
		return nil
	}
	n := l.fileNode(fileKey{clean, call.NamesOnly()}, at)
	n.Object.Glob = n.Object.Glob || name.Glob
	if name.Anywhere || name.Glob && strings.HasPrefix(clean, "../") {
		n.Object.Below = l.below(clean)
	}
	if !name.Guess && !l.files.listed[n] {
		l.files.listed[n] = true
		for _, match := range matches {
			l.linkFile(n, match, at)
		}
	}
	return n
}

// below returns the way back down to the root module from where a pattern climbs to.
func (l *Linker) below(pattern string) string {
	dir := l.Files.Root
	for ; strings.HasPrefix(pattern, "../"); pattern = pattern[len("../"):] {
		dir = path.Join(dir, "..")
	}
	if !config.Within(l.Files.Boundary, dir) {
		return ""
	}
	return config.Rel(dir, l.Files.Root)
}

// linkFile links a pattern to a file that matches, and a symbolic link to its target.
func (l *Linker) linkFile(n *graph.Node, match string, at *graph.Range) {
	file := l.fileNode(fileKey{match, len(n.Path) > 0}, at)
	l.edge(graph.Edge{Reader: n, Read: file, Range: at})
	if target, err := l.Files.Resolve(match); err == nil {
		l.edge(graph.Edge{Reader: file, Read: l.fileNode(fileKey{config.Rel(l.Files.Root, target), len(n.Path) > 0}, at), Range: at})
	}
}

// fileNode returns the node of a file's content or, as .#, of its being there.
// Its range is the first call that reads it.
func (l *Linker) fileNode(key fileKey, at *graph.Range) *graph.Node {
	f, name := &l.files, l.Files.Address(key.name)
	if o := l.root.tree.Module.Lookup(config.Name{Kind: addrs.File, Name: name}); o != nil {
		return l.own(l.instancesOf(l.root, o, nil)[0], nil)
	}
	if f.objects[name] == nil {
		f.objects[name] = &graph.Object{Addr: addrs.Object{Kind: addrs.File, Name: name}, Range: at, Instances: graph.Unknown}
	}
	n := f.nodes[key]
	if n == nil {
		n = l.add(&graph.Node{Object: f.objects[name], Range: at})
		if key.namesOnly {
			n.Path = shape
		}
		f.nodes[key] = n
	}
	return n
}

// WantFiles makes the file nodes that WantAll and Link would make, and no
// others, for a small part of the work.
func (l *Linker) WantFiles() {
	for tree := range l.Config.Root.Resolved() {
		for _, call := range trace.For(tree.Module, l.Schemas).FileCalls() {
			if l.OnlyCalls == nil || l.OnlyCalls(call) {
				l.filesOf(tree, call)
			}
		}
	}
}
