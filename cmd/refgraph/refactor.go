package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/output/file"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/output/term"
	"github.com/refgraph/refgraph/internal/refactor"
	"github.com/refgraph/refgraph/internal/repo/roots"
)

func newFixCommand() *cobra.Command {
	var flags refactorFlags
	var base string
	cmd := &cobra.Command{
		Use:   "fix [DIR] --base REF",
		Short: "Write the moved blocks that a change lacks",
		Long: `Write the moved blocks that a review of the working tree suggests, each in the
moved.tf of the module where it belongs, once new plans show that they keep what
they move. What no block can keep is named and left: fix never chooses between
destroying and forgetting.

Exit status 1 says that the blocks could not be proved. Nothing is then written.`,
		Example: `  refgraph fix --base origin/main --dry-run
  refgraph fix --base origin/main`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDirs,
		RunE: func(cmd *cobra.Command, args []string) error {
			request := flags.request(dirArgument(args))
			request.Base = base
			pair, err := roots.Open(cmd.Context(), request)
			if err != nil {
				return err
			}
			defer pair.Close()
			return flags.run(cmd, pair, func(options change.Options) (*refactor.Result, error) {
				result, err := refactor.Fix(cmd.Context(), pair, options)
				return result, cmp.Or(err, pair.Missing())
			})
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&base, "base", "", "the `REF` that the change is to be merged into; its merge base is compared")
	_ = cmd.MarkFlagRequired("base")
	return cmd
}

func newMoveCommand() *cobra.Command {
	var flags refactorFlags
	var dir, source string
	cmd := &cobra.Command{
		Use:   "mv FROM... TO",
		Short: "Rename something, or move blocks into a module, and prove that nothing changes",
		Long: `Rename a resource, a data source, a module call, a variable, an output or a local,
with all that names it in the repository. Or move blocks into a local module: what
they read becomes variables, and what reads them reads outputs. Moved blocks are added.

Every root and environment that the edits touch is planned first. All files are
written if those plans hold nothing but moves, and otherwise none, with exit status 1.`,
		Example: `  refgraph mv aws_s3_bucket.b aws_s3_bucket.logs --dry-run
  refgraph mv output.name output.bucket_name --dir modules/bucket
  refgraph mv aws_vpc.main aws_subnet.private module.network --source ./modules/network`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			pair, inRepository, done, err := roots.Unchanged(flags.request(dir))
			if err != nil {
				return err
			}
			defer done()
			last := len(args) - 1
			return flags.run(cmd, pair, func(options change.Options) (*refactor.Result, error) {
				return refactor.Move(cmd.Context(), pair, options, refactor.Request{Dir: inRepository, From: args[:last], To: args[last], Source: source})
			})
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&dir, "dir", ".", "the `DIR` of the module from which the addresses start")
	cmd.Flags().StringVar(&source, "source", "", "the `PATH` of a new module, from the module that calls it")
	_ = cmd.MarkFlagDirname("dir")
	_ = cmd.MarkFlagDirname("source")
	return cmd
}

// refactorFlags holds the flags of the commands that edit source. They have no --env, since all environments share the source.
type refactorFlags struct {
	loadFlags
	dryRun bool
}

func (f *refactorFlags) register(cmd *cobra.Command) {
	f.registerValues(cmd)
	f.registerSettings(cmd)
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "print the edits as a unified diff, and write no file")
}

// run makes a refactoring, and writes it if it is proved.
func (f *refactorFlags) run(cmd *cobra.Command, pair *roots.Pair, refactoring func(change.Options) (*refactor.Result, error)) error {
	inner, err := f.analysisOptions()
	if err != nil {
		return err
	}
	options := change.Options{Options: inner, Providers: providerLibrary(), Progress: &change.Progress{}}
	stop := f.progress(cmd, options.Progress.String)
	result, err := refactoring(options)
	stop()
	if err := cmp.Or(err, cmd.Context().Err()); err != nil {
		return err
	}
	if f.dryRun {
		err = printDiff(cmd, pair, result)
	} else if result.Proved() {
		err = writeFiles(cmd, pair, result)
	}
	if err != nil {
		return err
	}
	query.Diagnostics(cmd.ErrOrStderr(), result.Diagnostics, nil)
	if !result.Proved() {
		fmt.Fprintln(cmd.ErrOrStderr(), "Nothing was written.")
		return errFailed
	}
	return nil
}

func printDiff(cmd *cobra.Command, pair *roots.Pair, result *refactor.Result) error {
	patch, redacted := result.Diff(pair, providerLibrary().For(nil).Resource)
	if err := toStdout(cmd, writing(string(patch))); err != nil {
		return err
	}
	if redacted {
		fmt.Fprintln(cmd.ErrOrStderr(), "The diff shows *** for secrets, so it cannot be applied as a patch.")
	}
	if result.Proved() {
		describe(cmd.ErrOrStderr(), result)
	}
	return nil
}

func writeFiles(cmd *cobra.Command, pair *roots.Pair, result *refactor.Result) error {
	var replacements []file.Replacement
	for _, f := range result.Files {
		replacements = append(replacements, file.Replacement(f))
	}
	if err := file.ReplaceAll(cmd.Context(), filepath.FromSlash(pair.Head.Root), replacements); err != nil {
		return err
	}
	return toStdout(cmd, func(w io.Writer) error {
		describe(w, result)
		for _, f := range result.Files {
			fmt.Fprintf(w, "  %-7s %s\n", f.Action(), term.Safe(f.Name))
		}
		return nil
	})
}

func describe(w io.Writer, result *refactor.Result) {
	fmt.Fprintln(w, term.Safe(result.Summary))
	if result.Proof != "" {
		fmt.Fprintln(w, result.Proof)
	}
}
