// Package learn studies the providers that init has installed for some roots,
// and keeps their facts in a library's cache.
package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync/atomic"

	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/plan/providers/study"
)

// A Root is a directory on disk, and the providers that its configuration uses.
type Root struct {
	Dir  string
	Uses []providers.Use
}

// A Task is one version of a provider, with the types that the roots use.
type Task struct {
	Source, Version string
	Program         string
	// Wanted holds the types that the library lacks at this version, and Known the others.
	Wanted, Known []string

	// covered holds the types that have facts from another release of this major version.
	covered map[string]bool
}

// A Missing is a provider that a root uses, and that is not installed for it.
type Missing struct {
	Dir string
	providers.Use
}

// Tasks finds the programs that are installed in the roots' data directories. It runs none.
func Tasks(library *providers.Library, roots []Root, dataDir string) (tasks []*Task, missing []Missing) {
	for _, root := range roots {
		for _, use := range root.Uses {
			program, version := installed(root.Dir, dataDir, use)
			if program == "" {
				missing = append(missing, Missing{root.Dir, use})
				continue
			}
			i := slices.IndexFunc(tasks, func(t *Task) bool { return t.Source == use.Source && t.Version == version })
			if i < 0 {
				i = len(tasks)
				tasks = append(tasks, &Task{Source: use.Source, Version: version, Program: program, covered: map[string]bool{}})
			}
			for _, typ := range slices.Sorted(maps.Keys(use.Types)) {
				tasks[i].covered[typ] = tasks[i].covered[typ] || use.Types[typ].Match >= providers.SameMajor
				tasks[i].add(typ, library.Knows(use.Source, version, typ))
			}
		}
	}
	return tasks, missing
}

func (t *Task) add(typ string, isKnown bool) {
	list := &t.Wanted
	if isKnown {
		list = &t.Known
	}
	if !slices.Contains(*list, typ) {
		*list = append(*list, typ)
	}
}

// A Result is what came of a task.
type Result struct {
	// Learnt holds the types that the provider planned.
	Learnt []string
	// Unplanned says why it did not plan some. Their schemas are kept, unless they have better facts.
	Unplanned map[string]error
	// Lacking holds those that it does not have.
	Lacking []string
}

// Run studies the wanted types, and counts them in done. It keeps those that
// it has finished even where it fails, or the context ends.
func (t *Task) Run(ctx context.Context, library *providers.Library, done *atomic.Int32) (result Result, err error) {
	if len(t.Wanted) == 0 {
		return result, nil
	}
	p, err := study.Open(ctx, path.Base(t.Source), t.Program)
	if err != nil {
		return result, cmp.Or(ctx.Err(), err)
	}
	defer p.Close()
	result.Unplanned = map[string]error{}
	blocks, has := map[string]*schema.Block{}, p.Types()
	for _, typ := range t.Wanted {
		if !slices.Contains(has, typ) {
			result.Lacking = append(result.Lacking, typ)
			done.Add(1)
			continue
		}
		var found study.Result
		if found, err = p.Study(typ, true); err != nil {
			break
		}
		if found.Unplanned == nil || !t.covered[typ] {
			blocks[typ] = found.Block
		}
		if found.Unplanned == nil {
			result.Learnt = append(result.Learnt, typ)
		} else {
			result.Unplanned[typ] = cmp.Or(p.Unconfigured, found.Unplanned)
		}
		done.Add(1)
	}
	if len(blocks) > 0 {
		if failed := library.Keep(t.Source, t.Version, blocks); failed != nil {
			err = errors.Join(err, fmt.Errorf("keeping the facts: %w", failed))
		}
	}
	return result, err
}
