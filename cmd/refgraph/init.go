package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/internal/analysis/link"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/repo/suggest"
	"github.com/refgraph/refgraph/internal/text"
)

func newInitCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write " + roots.SettingsFile + " from what the repository says of how it is run",
		Long: `Find the workspaces and environment variables that the roots in DIR read, and
their values in atlantis.yaml, in GitHub's and GitLab's pipelines and in the
source. Write them to DIR/` + roots.SettingsFile + `, each with where it was found, for
you to check. What was not found is left as a comment to fill in.

It never overwrites the file, and copies nothing that looks like a secret.`,
		Example: `  refgraph init --dry-run
  refgraph init`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDirs,
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := dirArgument(args)
			name := filepath.Join(dir, roots.SettingsFile)
			if _, err := os.Lstat(name); err == nil && !dryRun {
				return errSettingsExist(name)
			}
			s, err := suggestSettings(cmd, dir)
			if err != nil {
				return err
			}
			if dryRun {
				return toStdout(cmd, writing(string(s.Text)))
			}
			if err := create(name, s.Text); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s, with values for %d of %s", name, s.Configured, text.Count(s.Roots, "root"))
			if s.Stubs > 0 {
				fmt.Fprintf(cmd.ErrOrStderr(), " and a comment on %s that it could not find", text.Count(s.Stubs, "value"))
			}
			fmt.Fprintln(cmd.ErrOrStderr(), ". Check it before you commit it.")
			return nil
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the settings, and write no file")
	return cmd
}

func errSettingsExist(name string) error {
	return fmt.Errorf("%s exists, and is left as it is; --dry-run prints what init would write", name)
}

// suggestSettings also prints its diagnostics.
func suggestSettings(cmd *cobra.Command, dir string) (s suggest.Suggestion, err error) {
	layout, done, err := roots.OnDisk(roots.Request{Dir: dir})
	if err != nil {
		return s, err
	}
	defer done()
	layout.Settings = roots.Settings{}
	if s, err = suggest.Settings(cmd.Context(), layout); err != nil {
		return s, err
	}
	_, unread := layout.Roots()
	query.Diagnostics(cmd.ErrOrStderr(), link.NewPlaces(layout.Dir).Diagnostics(unread), newQuoter(layout.Source, layout.Dir))
	// A pipeline's lines are not quoted, as they may hold secrets.
	query.Diagnostics(cmd.ErrOrStderr(), link.NewPlaces(layout.Dir).Diagnostics(s.Diagnostics), nil)
	if s.Roots == 0 {
		return s, fmt.Errorf("%s holds no root module", dir)
	}
	return s, nil
}

// create writes a file that must not exist, and leaves none where that fails.
func create(name string, content []byte) error {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return errSettingsExist(name)
	} else if err != nil {
		return err
	}
	_, err = f.Write(content)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}
