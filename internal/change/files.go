package change

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/change/syntaxdiff"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/filerefs"
	"github.com/refgraph/refgraph/internal/lang/trace"
	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/git"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

var fileActions = map[git.Action]syntaxdiff.Action{git.Added: syntaxdiff.Added, git.Removed: syntaxdiff.Removed, git.Modified: syntaxdiff.Changed}

// compareFiles finds the changed files that the root can read in either revision.
func (f finder) compareFiles() {
	generated := f.head.Root.Generated.ChangesSince(f.base.Root.Generated)
	changed := slices.Concat(f.Changed, repo.PackageChanges(f.base.Root.Config, f.head.Root.Config), generated)
	if len(changed) == 0 {
		return
	}
	mayBeNamed := func(c git.Change) bool { return c.Action != git.Modified || !config.IsConfigFile(path.Base(c.Path)) }
	new := fileGraph(f.head, link.Options{})
	old := new
	if slices.ContainsFunc(changed, mayBeNamed) {
		old = fileGraph(f.base, link.Options{}) // else what only the base reads as a file is behind an edit of the code
	}
	opened := memo.Func(func(s *Side) *graph.Graph { return fileGraph(s, link.Options{OnlyCalls: (*trace.FileCall).IsArgument}) })
	asText := memo.Func(func(s *Side) *graph.Graph { return fileGraph(s, link.Options{OnlyCalls: mayReadProse}) })
	unrun := memo.Func(func(s *Side) *graph.Graph { return fileGraph(s, link.Options{OnlyCalls: runsNoProgram}) })
	whole := memo.Func(wholeGraph)
	for _, c := range changed {
		starts := func(g *graph.Graph, inBase bool) []*graph.Node {
			if inBase {
				return f.fileNodes(g, f.base, c)
			}
			return f.fileNodes(g, f.head, c)
		}
		nodes := slices.Concat(starts(new, false), starts(old, true))
		if incidental.MatchString(c.Path) && len(nodes) > 0 && !slices.ContainsFunc(nodes, isNamed) {
			others := unrun
			if isProse(c.Path) {
				others = asText
			}
			nodes = slices.Concat(starts(others(f.head), false), starts(others(f.base), true))
		}
		if len(nodes) == 0 || f.sameContent(c) {
			continue
		}
		f.out.files.edited = append(f.out.files.edited, c.Path)
		for _, s := range []*Side{f.base, f.head} {
			if len(starts(opened(s), s.InBase)) > 0 {
				f.out.files.opened = append(f.out.files.opened, openersOf(whole(s), starts(whole(s), s.InBase))...)
			}
		}
		if slices.Contains(generated, c) {
			continue // the edit is in what it is generated from
		}
		f.because("file", c.Path)
		f.addFile(c, starts)
	}
}

func (f finder) addFile(c git.Change, starts starter) {
	edit := &Edit{Ref: f.head.fileRef(c.Path), Action: fileActions[c.Action], Location: f.At(config.StartOf(c.Path), c.Action == git.Removed), starts: starts}
	if c.Action == git.Modified && f.plans {
		edit.Location = f.At(f.dataDiffOf(c.Path).first, false)
		if f.out.files.modified == nil {
			f.out.files.modified = map[*Edit]string{}
		}
		f.out.files.modified[edit] = c.Path
	}
	f.out.Edits = append(f.out.Edits, edit)
}

// incidental matches the files that are for people, or for the tools around a
// repository. A program is taken to open one only by its name.
var incidental = regexp.MustCompile(`(?i)\.(md|rst|adoc)$` +
	`|(^|/)(readme|licen[sc]e|changelog|notice|codeowners|jenkinsfile)(\.txt)?$` +
	`|(^|/)(\.editorconfig|\.pre-commit-config\.yaml|\.terraform-docs\.yml|\.tflint\.hcl|atlantis\.yaml|renovate\.json5?)$` +
	`|(^|/)\.(circleci|github|gitlab|idea|vscode)/`)

func runsNoProgram(call *trace.FileCall) bool { return !call.RunsProgram() }

func isProse(file string) bool { return strings.EqualFold(path.Ext(file), ".md") }

func mayReadProse(call *trace.FileCall) bool { return !filerefs.IsDecoded(call) && runsNoProgram(call) }

// isNamed reports whether anything is known of the last part of a file's name.
func isNamed(n *graph.Node) bool { return !n.Object.Glob || path.Base(n.Object.Addr.Name) != "**" }

// editedFiles is what a plan must know of the data files that changed.
type editedFiles struct {
	edited   []string         // those that the root may read
	opened   []addrs.Ref      // the arguments that name one, for a provider or an unresolved module to read
	modified map[*Edit]string // the path of each whose content is edited
}

func (s *Side) fileRef(inRepository string) addrs.Ref {
	return addrs.Ref{Object: addrs.Object{Kind: addrs.File, Name: config.Rel(s.filesFrom, inRepository)}}
}

// openersOf returns the arguments that name one of some files.
func openersOf(g *graph.Graph, files []*graph.Node) (arguments []addrs.Ref) {
	for i := 0; i < len(files); i++ {
		for e := range g.ReadBy(files[i]) {
			switch reader := e.Reader.Ref(); {
			case reader.Object.Kind == addrs.File && !slices.Contains(files, e.Reader):
				files = append(files, e.Reader) // a pattern that holds it
			case reader.Object.Kind != addrs.File && e.Kind == graph.Opaque:
				arguments = append(arguments, asArgument(reader, e.Reader.Object.Opaque))
			}
		}
	}
	return arguments
}

// asArgument returns the input of an unresolved module as an argument of its call, and anything else as it is.
func asArgument(ref addrs.Ref, isOpaque bool) addrs.Ref {
	if o := ref.Object; isOpaque && o.Kind == addrs.Variable {
		return addrs.Ref{Object: plan.CallAt(o, len(o.Module)-1), Path: addrs.Path{addrs.Name(o.Name)}}
	}
	return ref
}

// mayNameChangedFile reports whether a data file changed, and the root reads one whose name is not fixed.
func (f finder) mayNameChangedFile() bool {
	return slices.ContainsFunc(f.Changed, func(c git.Change) bool { return !roots.HasOtherPurpose(path.Base(c.Path)) }) &&
		slices.ContainsFunc(fileGraph(f.head, link.Options{}).AllNodes(), func(n *graph.Node) bool { return n.Object.Glob })
}

// fileGraph returns a graph of nothing but the files that a root reads.
func fileGraph(s *Side, options link.Options) *graph.Graph {
	l := s.Root.Linker(options)
	l.WantFiles()
	return l.Graph()
}

// wholeGraph is apart from the root's own, which is yet to be pruned. Past a limit it is partial, and that one fails.
func wholeGraph(s *Side) *graph.Graph {
	l := s.Root.Linker(link.Options{})
	l.WantAll()
	_ = l.Link(nil)
	return l.Graph()
}

// sameContent reports whether only a file's mode changed.
func (r *revisions) sameContent(changed git.Change) bool {
	if changed.NewContent {
		return false
	}
	old, errOld := r.Base.ReadFile(changed.Path)
	new, errNew := r.Head.ReadFile(changed.Path)
	return errOld == nil && errNew == nil && bytes.Equal(old, new)
}

// fileNodes returns the nodes that a changed path touches.
func (f finder) fileNodes(g *graph.Graph, s *Side, c git.Change) []*graph.Node {
	ref := s.fileRef(c.Path)
	if c.Action == git.Modified {
		ref.Path = addrs.Path{addrs.Wildcard{}} // its content, and not whether it exists
	}
	nodes := slices.DeleteFunc(g.Find(ref), func(n *graph.Node) bool {
		return n.Object.Glob && !f.isPlausible(n.Object, s, c.Path)
	})
	// A link to a directory, or a submodule, stands for all below it, and for what other links reach through it.
	if _, err := fs.ReadLink(s.Layout.FS, c.Path); err == nil || c.Err != nil {
		for _, n := range g.AllNodes() {
			name := n.Object.Addr.Name
			if n.Object.Addr.Kind == addrs.File && (strings.HasPrefix(name, ref.Object.Name+"/") || f.leadsElsewhere(path.Join(s.filesFrom, name))) {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// leadsElsewhere reports whether links take a path to another file in each revision.
func (r *revisions) leadsElsewhere(name string) bool {
	before, _ := r.Base.Resolve(name)
	after, _ := r.Head.Resolve(name)
	throughLink := before != "" && before != name || after != "" && after != name
	return throughLink && before != after
}

// isPlausible reports whether a file that matches a pattern may be what is
// meant. Where a variable gives the directory, that is no file in a hidden
// directory or in another root. Where the name is unknown, it is none that has
// another purpose.
func (f finder) isPlausible(o *graph.Object, s *Side, file string) bool {
	pattern := o.Addr.Name
	inAnyDirectory := o.Below == "" && strings.HasPrefix(pattern, "**")
	if inAnyDirectory && (isHidden(path.Dir(config.Rel(s.filesFrom, file))) || !f.belongsTo(s.filesFrom, file)) {
		return false
	}
	return path.Base(pattern) != "**" || !roots.HasOtherPurpose(path.Base(file))
}

func isHidden(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(name string) bool { return strings.HasPrefix(name, ".") && name != "." && name != ".." })
}
