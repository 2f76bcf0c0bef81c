package change_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

// Each is a way to read a file in data/, of which a sample's change edits one.
var readers = []string{
	`resource "terraform_data" "named" { triggers_replace = file("data/a.txt") }`,
	`resource "terraform_data" "either" { triggers_replace = file(var.unset ? "data/a.txt" : "data/b.md") }`,
	`resource "terraform_data" "any" { input = templatefile("data/${var.unset}.txt", {}) }`,
	`resource "terraform_data" "listed" { for_each = fileset("data", "*.txt") }`,
	`resource "terraform_data" "exists" { count = fileexists("data/new.txt") ? 1 : 0 }`,
	`resource "aws_s3_object" "opened" { source = "data/b.md" }`,
	`data "archive_file" "z" { source_dir = "data/deep" }` + "\n" + `resource "terraform_data" "zipped" { triggers_replace = data.archive_file.z.output_md5 }`,
	`module "remote" {` + "\n" + `source = "acme/x/aws"` + "\n" + `source_path = "data/deep"` + "\n}",
	`resource "terraform_data" "sized" { input = local.size }`,
}

var edits = []string{"data/a.txt", "data/b.md", "data/new.txt", "data/deep/c.py", "unread.py", "size.tf"}

// The plan of one root, the review and the library work out the edited files and the actions in one way.
func TestPlanDiffAndLibraryAgree(t *testing.T) {
	random, changing := rand.New(rand.NewPCG(1, 1)), 0
	for range 40 {
		base := "-- data/a.txt --\n1\n-- data/b.md --\n1\n-- data/deep/c.py --\n1\n-- size.tf --\nlocals { size = 1 }\n-- main.tf --\nvariable \"unset\" {}\n"
		for _, i := range random.Perm(len(readers))[:3] {
			base += readers[i] + "\n"
		}
		head := "-- " + edits[random.IntN(len(edits))] + " --\nlocals { size = 2 }\n"
		before, after := gittest.New(t, base).Dir, gittest.New(t, base, head).Dir

		var diff, one, library []string
		for _, root := range compare(t, lastCommit(t, after)).Roots {
			for _, c := range root.Plans[0].Changes {
				diff = append(diff, fmt.Sprint(c.Action, c.Address, c.Certain))
			}
			for _, c := range root.Plans[0].Others {
				diff = append(diff, c.Address.String())
			}
		}
		whole := planOne(t, lastCommit(t, after))
		for _, c := range whole.Changes {
			one = append(one, fmt.Sprint(c.Action, c.Address, c.Certain))
		}
		for _, m := range whole.Modules {
			one = append(one, m.Address.String())
		}
		public := load(t, after).Plan(load(t, before))
		for _, c := range public.Changes {
			library = append(library, fmt.Sprint(plan.Action(c.Action), c.Address, c.Certain))
		}
		for _, o := range public.Unplanned {
			library = append(library, o.String())
		}
		if !slices.Equal(diff, one) || !slices.Equal(diff, library) {
			t.Errorf("diff gives %v\nplan %v\nthe library %v\nfor\n%s\nand\n%s", diff, one, library, base, head)
		}
		changing += min(len(diff), 1)
	}
	if changing < 15 {
		t.Errorf("only %d samples change anything", changing)
	}
}

func load(t *testing.T, dir string) *globalref.Analyzer {
	a, err := globalref.Load(dir, globalref.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAnEndedContextGivesNoAnswer(t *testing.T) {
	pair := lastCommit(t, gittest.New(t, "-- main.tf --\n", "-- main.tf --\nresource \"t\" \"r\" {}\n").Dir)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if report, err := change.Compare(ctx, pair, change.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v and %v, want the context's error", report, err)
	}
}
