// Package suggest writes a first settings file, from what a repository says of how it is run.
//
// A root reads some variables: its workspace, and environment variables. A run is
// the values that one job of a pipeline, or one project of Atlantis, gives them. The
// source has values too: those that pick a key, a file or a branch. The distinct runs
// of a root, and the values that no run has, become its environments.
//
// It is for a person to check, so it may guess where nothing else in refgraph does.
//
// Its guesses follow these rules:
//
//   - Atlantis's values win over all others.
//   - A job's working-directory or TF_ROOT limits its values to the roots below it.
//     Where some pipelines mention Terraform, OpenTofu or Terragrunt, the others are
//     left out.
//   - The source adds environments for one variable of a root, and none for a switch.
//     Where that variable may have other values, one more environment stands for them.
//   - Where two folders side by side are named for a variable's values, each root below
//     them and their siblings takes its folder's name.
//   - A root whose var files give it environments keeps those, and each takes the
//     values that hold its name.
//   - More than 64 environments become a commented block to fill in.
package suggest

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/repo"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

// A Suggestion is a settings file for a layout's directory.
type Suggestion struct {
	Text []byte
	// Roots counts all, and Configured those that it gives a value.
	Roots, Configured int
	// Stubs counts the variables that are left for a person to fill in.
	Stubs int
	// Diagnostics holds warnings of the files that could not be read.
	Diagnostics []config.Diagnostic
}

// workspace is the name under which the workspace is one of a root's variables.
const workspace = "TF_WORKSPACE"

// A value is a text, and where it was found.
type value struct {
	text string
	at   hcl.Range
}

// A run is the values that one job or one project gives.
type run struct {
	values map[string]value
	// dirs holds the directories in which it works. With none, it may run any root.
	dirs []string
	// isProject says that it runs the root in its one directory, and none below that.
	isProject bool
	// runsTerraform says that its file mentions Terraform or its kin.
	runsTerraform bool
}

func (r run) reaches(dir string) bool {
	if r.isProject {
		return r.dirs[0] == dir
	}
	return r.dirs == nil || slices.ContainsFunc(r.dirs, func(own string) bool { return config.Within(own, dir) })
}

// Settings looks at a layout, which must have no settings of its own. It fails only if ctx ends.
func Settings(ctx context.Context, l *roots.Layout) (Suggestion, error) {
	found, _ := l.Roots() // one that cannot be read reads nothing
	var dirs []string
	for _, root := range found {
		dirs = append(dirs, root.Dir)
	}
	all := repo.InParallel(dirs, func(dir string) *root { return survey(ctx, l, dir) })
	if err := ctx.Err(); err != nil {
		return Suggestion{}, err
	}
	p := pipelines{Revision: l.Revision, roots: dirs}
	runs := slices.Concat(p.atlantis(), p.github(), p.gitlab())
	for _, r := range all {
		r.take(runs)
	}
	findInPaths(all)
	for _, r := range all {
		r.propose()
	}
	s := write(l.Dir, all)
	s.Diagnostics = p.warnings
	return s, nil
}
