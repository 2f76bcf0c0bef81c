package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/internal/change"
	reviewout "github.com/refgraph/refgraph/internal/output/review"
	"github.com/refgraph/refgraph/internal/repo/git"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/review/publish"
)

func newCommentCommand() *cobra.Command {
	var flags compareFlags
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "comment [DIR] --base REF",
		Short: "Post or update the pull request's comment",
		Long: `Keep one comment on a GitHub pull request or a GitLab merge request, holding what
diff finds. The request and the token come from the CI job's environment:
GITHUB_TOKEN or GITLAB_TOKEN. Each DIR has a comment of its own.

Where nothing is affected, an earlier comment is corrected and none is posted.
Where the token cannot write, the review goes to the step summary, or else to
standard output. On GitHub, findings also mark their lines; a push or a merge
group gets the review and no comment; and --base defaults to the event's.`,
		Example: `  refgraph comment --base origin/main
  refgraph comment envs --base origin/main --dry-run`,
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := publish.FromEnv(os.Getenv)
			if err != nil && !dryRun {
				return err
			}
			pictures := &reviewout.Pictures{ShowValues: flags.showValues}
			answer, pair, err := flags.compareEvent(cmd, dirArgument(args), target, change.Options{Inspect: pictures.Draw})
			if err != nil {
				return err
			}
			target.Key = pair.Head.Dir
			links := reviewout.Links{Dir: pair.Head.Dir, Head: target.BlobURL(string(pair.Head.Commit)), Base: target.BlobURL(string(pair.Base.Commit))}
			body := reviewout.Markdown(answer, pictures, links, target.Limit())
			if dryRun {
				err = toStdout(cmd, writing(body))
				return verdict(err, answer)
			}
			if target.Forge == publish.GitHub {
				err = toStdout(cmd, writing(reviewout.Annotations(answer, links)))
			}
			return verdict(errors.Join(err, postComment(cmd, target, body, answer.Affects())), answer)
		},
	}
	flags.registerReview(cmd)
	delete(cmd.Flag("base").Annotations, cobra.BashCompOneRequiredFlag) // the event may name one
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the comment, and post nothing")
	return cmd
}

// compareEvent compares the revisions that the flags name, or else the job's event.
func (f *compareFlags) compareEvent(cmd *cobra.Command, dir string, target publish.Target, options change.Options) (*review.Report, *roots.Pair, error) {
	// Outside a pull request, that is what origin/${{ github.base_ref }} comes to.
	if f.base == "" || f.base == "origin/" {
		f.base = target.Event.Base
	}
	if f.base == "" {
		return nil, nil, errors.New("give --base, since the job's event names no commit to compare with")
	}
	f.head = cmp.Or(f.head, target.Event.Head)
	answer, pair, err := f.review(cmd, dir, options)
	switch {
	case err == nil:
		err = target.CheckHead(string(pair.Head.Commit), pair.Head.Commit == pair.Base.Commit && len(pair.Changed) == 0)
	case errors.Is(err, git.ErrUnknownRef) && target.Event.Head != "" && strings.Contains(err.Error(), target.Event.Head):
		err = fmt.Errorf("the clone lacks %.12s, the head of pull request %d; %s", f.head, target.Number, target.HeadAdvice())
	}
	return answer, pair, err
}

func postComment(cmd *cobra.Command, target publish.Target, body string, affected bool) error {
	if err := cmd.Context().Err(); err != nil {
		return err // an interrupt may have cut the review short
	}
	outcome, err := target.Publish(cmd.Context(), body, affected)
	if err != nil {
		return err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "refgraph:", outcome)
	if outcome.Action == publish.Refused || outcome.Action == publish.NoRequest {
		err = toStdout(cmd, writing(body))
	}
	return err
}
