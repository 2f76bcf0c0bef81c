package main

import (
	"cmp"
	"errors"
	"io"
	"path"
	"slices"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/output/query"
	listing "github.com/refgraph/refgraph/internal/output/roots"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

func newRootsCommand() *cobra.Command {
	var flags compareFlags
	var output outputFlags
	var picture pictureFlags
	var all bool
	cmd := &cobra.Command{
		Use:   "roots [DIR]",
		Short: "List root modules, their environments and links; with --base, those that a change affects",
		Long: `List the root modules in DIR: the modules that no other calls, and those with a
backend. With --base, list only those that a change affects, and why. A root
that cannot be read is always listed.

As text, standard output has one line for each root. Their environments, the
states that they read and the order to apply in follow on standard error.`,
		Example: `  refgraph roots
  refgraph roots -o estate.svg
  refgraph roots --base origin/main --format json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			find, compares := flags.allRoots, cmd.Flags().Changed("base")
			if compares {
				find = flags.affectedRoots
			} else if flags.head != "" {
				return errors.New("--head needs --base")
			}
			list, err := find(cmd, dirArgument(args))
			if err != nil {
				return err
			}
			if output.format == "text" {
				defer list.Notes(cmd.ErrOrStderr())
			}
			return output.write(cmd, func(w io.Writer) error {
				switch output.format {
				case "json":
					return list.JSON(w)
				case "text":
					return list.Text(w, compares)
				}
				estate := list.Estate()
				estate.Title, estate.Direction, estate.All = cmp.Or(picture.title, titleOf(dirArgument(args))), picture.direction, all
				return picture.write(cmd, w, estate.Picture(), output.format, "a DIR with fewer roots")
			})
		},
	}
	flags.register(cmd)
	output.register(cmd, "text", "json", "dot", "svg", "mermaid", "drawio")
	picture.register(cmd)
	cmd.Flags().BoolVar(&all, "all", false, "draw the roots without links too, and the links that others imply")
	return cmd
}

func (f *compareFlags) allRoots(cmd *cobra.Command, dir string) (list listing.List, err error) {
	options, err := f.analysisOptions()
	if err != nil {
		return list, err
	}
	layout, done, err := roots.OnDisk(f.request(dir))
	if err != nil {
		return list, err
	}
	defer done()
	stop := f.progress(cmd, func() string { return "Finding roots" })
	defer stop()
	found, unread := layout.Roots()
	if err := roots.CheckEnvironment(f.environment, layout); err != nil {
		return list, err
	}
	var entries []listing.Entry
	for _, root := range found {
		chosen := slices.DeleteFunc(roots.PairEnvironments(nil, "", layout, root.Dir), func(e roots.EnvironmentPair) bool {
			return f.environment != "" && e.Name != f.environment
		})
		if len(chosen) > 0 {
			entries = append(entries, listing.Entry{Root: root, Environments: chosen})
		}
	}
	list = listing.New(layout, entries, roots.Options{Options: options}, link.NewPlaces(layout.Dir).Diagnostics(unread))
	stop()
	query.Diagnostics(cmd.ErrOrStderr(), list.Diagnostics, newQuoter(layout.Source, layout.Dir))
	return list, nil
}

func (f *compareFlags) affectedRoots(cmd *cobra.Command, dir string) (list listing.List, err error) {
	_, err = f.compare(cmd, dir, change.Options{}, func(pair *roots.Pair, options change.Options) (graph.Diagnostics, error) {
		answer, err := change.Affected(cmd.Context(), pair, options)
		if err != nil {
			return nil, err
		}
		base, head := pair.Base, pair.Head
		var entries []listing.Entry
		for _, root := range answer.Roots {
			dir := path.Join(head.Dir, root.Dir)
			where := func(l *roots.Layout) string {
				if l.Holds(dir) {
					return dir
				}
				return ""
			}
			reached := slices.DeleteFunc(roots.PairEnvironments(base, where(base), head, where(head)), func(e roots.EnvironmentPair) bool {
				return !slices.Contains(root.Reached, e.Name)
			})
			entries = append(entries, listing.Entry{Root: roots.Root{Dir: dir, Reasons: root.Reasons}, Environments: reached})
		}
		list = listing.New(head, entries, roots.Options{Options: options.Options}, answer.Diagnostics)
		return list.Diagnostics, nil
	})
	return list, err
}
