package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis/check"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/config"
)

// Checked is what a check of some directories found.
type Checked struct {
	Dirs []string // those that could be checked
	// Base is the directory from which files are named: the one that was given,
	// or the working directory where there were several.
	Base        string
	Diagnostics graph.Diagnostics
}

type checkedDir struct {
	config      *config.Config
	diagnostics graph.Diagnostics
	err         error
}

// A Target is a root to check.
type Target struct {
	Dir  string // on disk
	Load func() (*Root, check.Sharers, error)
}

// Check finds the errors and the unused declarations in the roots that some
// directories on disk stand for, each given by itself or by one of its files. A
// module that several call is reported once. The error is for the roots that could not be checked.
func Check(names []string, rootsIn func(dir string) []Target, unusedOutputs bool) (Checked, error) {
	dirs := directoriesOf(names)
	var targets []Target
	for _, dir := range dirs {
		targets = append(targets, rootsIn(dir)...)
	}
	results := make([]checkedDir, len(targets))
	_ = OnEachCore(context.Background(), len(targets), func(i int) { results[i] = targets[i].check() }) // failures are in results

	checked := Checked{Base: "."}
	if len(dirs) == 1 && dirs[0] == names[0] {
		checked.Base = dirs[0]
	}
	_, base, err := config.Disk(checked.Base)
	places := link.NewPlaces(base)
	var configs []*config.Config
	var failures []error
	for i, r := range results {
		failures = append(failures, r.err)
		if r.err == nil {
			checked.Dirs, configs = append(checked.Dirs, targets[i].Dir), append(configs, r.config)
			for _, d := range r.diagnostics {
				d.Range = places.Rebased(r.config.Root.Module.Dir, d.Range)
				checked.Diagnostics = append(checked.Diagnostics, d)
			}
		}
	}
	if unusedOutputs {
		checked.Diagnostics = append(checked.Diagnostics, places.Diagnostics(check.UnreadOutputs(configs...))...)
	}
	checked.Diagnostics = Sorted(checked.Diagnostics)
	return checked, cmp.Or(errors.Join(failures...), err)
}

// OnEachCore takes one root on each core, so that few graphs are in memory at once.
func OnEachCore(ctx context.Context, n int, work func(i int)) error {
	var working errgroup.Group
	working.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		working.Go(func() error {
			if ctx.Err() == nil {
				work(i)
			}
			return ctx.Err()
		})
	}
	return working.Wait()
}

func directoriesOf(names []string) (dirs []string) {
	for _, name := range names {
		if info, err := os.Stat(name); err == nil && !info.IsDir() && isModuleFile(filepath.Base(name)) {
			name = filepath.Dir(name)
		}
		if !slices.Contains(dirs, name) {
			dirs = append(dirs, name)
		}
	}
	return dirs
}

func isModuleFile(name string) bool {
	return config.IsConfigFile(name) || filepath.Ext(name) == ".tfvars"
}

func (t Target) check() checkedDir {
	root, sharers, err := t.Load()
	var g *graph.Graph
	if err == nil {
		g, err = root.Graph()
	}
	if err != nil {
		return checkedDir{err: fmt.Errorf("%s: %w", t.Dir, err)}
	}
	return checkedDir{config: root.Config, diagnostics: slices.Concat(g.Diagnostics(), root.Diagnostics(check.Unused(root.Config, sharers)))}
}
