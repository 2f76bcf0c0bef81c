package change

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/git"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review/syntaxdiff"
)

var fileActions = map[git.Action]syntaxdiff.Action{git.Added: syntaxdiff.Added, git.Removed: syntaxdiff.Removed, git.Modified: syntaxdiff.Changed}

// compareFiles finds the changed files that the root can read in either revision.
func (p *rootPair) compareFiles() {
	changed := slices.Concat(p.Changed, repo.PackageChanges(p.base.Config, p.head.Config))
	if len(changed) == 0 {
		return
	}
	new := fileGraph(p.head, link.Options{})
	old := new
	if len(p.out.Reasons) > 0 || slices.ContainsFunc(changed, func(c git.Change) bool { return c.Action != git.Modified || !config.IsConfigFile(path.Base(c.Path)) }) {
		old = fileGraph(p.base, link.Options{}) // else nothing differs that could name another file
	}
	opened := sync.OnceValues(func() (old, new *graph.Graph) {
		return fileGraph(p.base, link.Options{OnlyOpened: true}), fileGraph(p.head, link.Options{OnlyOpened: true})
	})
	for _, c := range changed {
		starts := func(g *graph.Graph, inBase bool) []*graph.Node {
			if inBase {
				return p.fileNodes(g, p.base, c)
			}
			return p.fileNodes(g, p.head, c)
		}
		if len(starts(new, false)) == 0 && len(starts(old, true)) == 0 || p.sameContent(c) {
			continue
		}
		p.because("file", c.Path)
		p.out.filesRead = append(p.out.filesRead, c.Path)
		openedOld, openedNew := opened()
		p.out.Changes = append(p.out.Changes, &Change{
			Ref:    addrs.Ref{Object: addrs.Object{Kind: addrs.File, Name: config.Rel(p.head.dir, c.Path)}},
			Action: fileActions[c.Action], Location: p.at(config.StartOf(c.Path), c.Action == git.Removed), starts: starts,
			isOpened: len(starts(openedNew, false))+len(starts(openedOld, true)) > 0,
		})
	}
}

// fileGraph returns a graph of nothing but the files that a root reads.
func fileGraph(s *side, options link.Options) *graph.Graph {
	l := s.Linker(options)
	l.WantFiles()
	return l.Graph()
}

// sameContent reports whether only a file's mode changed.
func (c *comparison) sameContent(changed git.Change) bool {
	if changed.NewContent {
		return false
	}
	old, errOld := c.Base.ReadFile(changed.Path)
	new, errNew := c.Head.ReadFile(changed.Path)
	return errOld == nil && errNew == nil && bytes.Equal(old, new)
}

// fileNodes returns the nodes that a changed path touches.
func (p *rootPair) fileNodes(g *graph.Graph, s *side, c git.Change) []*graph.Node {
	ref := addrs.Ref{Object: addrs.Object{Kind: addrs.File, Name: config.Rel(s.dir, c.Path)}}
	if c.Action == git.Modified {
		ref.Path = addrs.Path{addrs.Wildcard{}} // its content, and not whether it exists
	}
	nodes := slices.DeleteFunc(g.Find(ref), func(n *graph.Node) bool {
		return n.Object.Glob && !p.isPlausible(n.Object, s, c.Path)
	})
	// A link to a directory, or a submodule, stands for all below it.
	if _, err := fs.ReadLink(s.revision.FS, c.Path); err == nil || c.Err != nil {
		for _, n := range g.AllNodes() {
			if n.Object.Addr.Kind == addrs.File && strings.HasPrefix(n.Object.Addr.Name, ref.Object.Name+"/") {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// isPlausible reports whether a file that matches a pattern may be what is
// meant. Where a variable gives the directory, that is no file in a hidden
// directory or in another root. Where the name is unknown, it is none that has
// another purpose.
func (p *rootPair) isPlausible(o *graph.Object, s *side, file string) bool {
	pattern := o.Addr.Name
	if o.Below == "" && strings.HasPrefix(pattern, "**") && (isHidden(path.Dir(config.Rel(s.dir, file))) || !p.belongsTo(s.dir, file)) {
		return false
	}
	return path.Base(pattern) != "**" || !roots.HasOtherPurpose(path.Base(file))
}

func isHidden(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(name string) bool { return strings.HasPrefix(name, ".") && name != "." && name != ".." })
}
