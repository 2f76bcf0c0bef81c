package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/export"
	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/text"
	"github.com/refgraph/refgraph/internal/text/glob"
)

// viewFlags holds the flags that choose a part of the graph.
type viewFlags struct {
	level                      string
	all                        bool
	depth                      int
	focus, exclude, fold, open []string
}

func (f *viewFlags) register(cmd *cobra.Command, load *loadFlags) {
	flags := cmd.Flags()
	addChoice(cmd, &f.level, "level", "what a node is (default resource, or attribute for JSON)", "attribute", "object", "resource", "module")
	flags.BoolVar(&f.all, "all", false, "fold and merge nothing for size, and also draw disabled resources, data sources and implied edges, or in the architecture view monitoring and build pipelines")
	flags.StringArrayVar(&f.focus, "focus", nil, "keep only this `ADDR` or glob, what it reads and what reads it (repeatable)")
	flags.IntVar(&f.depth, "depth", 0, "go at most `N` hops from the focus (default no limit)")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "leave out this `ADDR` or glob, and keep the links through it (repeatable)")
	flags.StringArrayVar(&f.fold, "fold", nil, "draw this `MODULE` or glob as one box (repeatable)")
	flags.StringArrayVar(&f.open, "open", nil, "do not fold this `MODULE` or glob (repeatable)")
	for _, name := range []string{"focus", "exclude", "fold", "open"} {
		_ = cmd.RegisterFlagCompletionFunc(name, func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			return load.completeAddress(dirArgument(args), typed)
		})
	}
}

// view returns what the flags say, except for their addresses.
func (f *viewFlags) view(cmd *cobra.Command) (export.View, error) {
	view := export.View{Level: graph.Level(f.level), All: f.all, Depth: f.depth}
	switch {
	case !cmd.Flags().Changed("depth"):
	case len(f.focus) == 0:
		return view, errors.New("--depth counts hops from a --focus; give one")
	case f.depth < 0:
		return view, errors.New("--depth takes 0 or more")
	case f.depth == 0:
		view.Depth = -1
	}
	return view, nil
}

// resolve adds the flags' addresses to a view.
func (f *viewFlags) resolve(a *globalref.Analyzer, view *export.View) error {
	var errs [4]error
	view.Focus, errs[0] = findForFlag(a, "--focus", f.focus, findNodes)
	view.Exclude, errs[1] = findForFlag(a, "--exclude", f.exclude, findNodes)
	view.Fold, errs[2] = findForFlag(a, "--fold", f.fold, findModules)
	view.Open, errs[3] = findForFlag(a, "--open", f.open, findModules)
	return errors.Join(errs[:]...)
}

func findForFlag[T any](a *globalref.Analyzer, flag string, texts []string, find func(*globalref.Analyzer, string) ([]T, error)) ([]T, error) {
	all, err := findEach(a, texts, find)
	if err != nil {
		err = fmt.Errorf("%s: %w", flag, err)
	}
	return all, err
}

func findEach[T any](a *globalref.Analyzer, texts []string, find func(*globalref.Analyzer, string) ([]T, error)) (all []T, err error) {
	for _, pattern := range texts {
		found, err := find(a, pattern)
		if err == nil && len(found) == 0 {
			nearest := text.Nearest(strings.Trim(pattern, "*"), analysis.Addresses(a.Graph()), 5)
			err = fmt.Errorf("%s matches nothing in the graph; the nearest addresses are:\n  %s", pattern, strings.Join(nearest, "\n  "))
		}
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func findNodes(a *globalref.Analyzer, text string) ([]*graph.Node, error) {
	if glob.Is(text) {
		return glob.Find(a.Graph(), text), nil
	}
	ref, err := a.Parse(text)
	if err != nil {
		return nil, err
	}
	return a.Find(ref)
}

func findModules(a *globalref.Analyzer, text string) (modules []addrs.Module, err error) {
	if glob.Is(text) {
		return glob.Modules(a.Graph(), text), nil
	}
	nodes, err := findNodes(a, text)
	if err != nil {
		return nil, err
	}
	ref, _ := addrs.Parse(text)
	nodes = slices.DeleteFunc(nodes, func(n *graph.Node) bool { return len(n.Object.Addr.Module) != len(ref.Object.Module) })
	if ref.Object.Kind != addrs.ModuleCall || len(ref.Path) > 0 {
		return nil, fmt.Errorf("%s is not a module call, such as module.NAME", text)
	}
	for _, n := range nodes {
		modules = append(modules, n.Object.Addr.Module.Child(n.Object.Addr.Name, n.Object.Addr.Key))
	}
	return modules, nil
}

// topTitle is the title of the top of a repository.
const topTitle = "root module"

// titleOf returns a directory's path in its repository, or else its name.
func titleOf(dir string) string {
	dir, _ = filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			// The top's own name is whatever the clone was given.
			inside, _ := filepath.Rel(top, dir)
			if inside == "." {
				return topTitle
			}
			return filepath.ToSlash(inside)
		}
	}
	return filepath.Base(dir)
}
