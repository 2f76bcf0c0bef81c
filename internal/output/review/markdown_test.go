package review_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/refgraph/refgraph/internal/change"
	reviewout "github.com/refgraph/refgraph/internal/output/review"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/review"
	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

var links = reviewout.Links{Head: "https://forge.invalid/head/", Base: "https://forge.invalid/base/"}

// compare returns a function that writes the comment on a change.
func compare(t *testing.T, base, head string) func(reviewout.Links, int) string {
	report, pictures := run(t, base, head)
	return func(links reviewout.Links, limit int) string {
		return reviewout.Markdown(report, pictures, links, limit)
	}
}

func run(t *testing.T, base, head string) (*review.Report, *reviewout.Pictures) {
	t.Helper()
	pair, err := roots.Open(t.Context(), roots.Request{Dir: gittest.New(t, base, head).Dir, Base: "HEAD^", Head: "HEAD"})
	if err != nil {
		t.Fatal(err)
	}
	defer pair.Close()
	pictures := &reviewout.Pictures{}
	report, err := review.Run(t.Context(), pair, change.Options{Providers: providers.Embedded(), Inspect: pictures.Draw}, review.Options{Values: review.AllValues})
	if err != nil {
		t.Fatal(err)
	}
	return report, pictures
}

// live returns all of a comment that a renderer does not take as code, and its links.
func live(comment string) (prose string, targets []string) {
	source := []byte(comment)
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.CodeSpan, *ast.FencedCodeBlock:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			prose += string(n.Value(source))
		case *ast.RawHTML:
			prose += string(n.Segments.Value(source))
		case *ast.HTMLBlock:
			prose += string(n.Lines().Value(source))
		case *ast.Link:
			targets = append(targets, string(n.Destination))
		case *ast.AutoLink:
			targets = append(targets, string(n.URL(source)))
		}
		return ast.WalkContinue, nil
	})
	return prose, targets
}

// Each name is used as a directory, a file, a key that is lost, a key that
// changes, a value, an environment, and in a root that cannot be read.
func TestNamesStayText(t *testing.T) {
	for _, name := range []string{
		"@canary", "`@canary", "``` @canary", "a|canary", "<img src=canary>", "x) [canary](y", "www.canary.invalid", `canary\`,
		"</details>canary", "a\n/close canary", "a\n```\n@canary", "a\r/close canary",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := strings.NewReplacer("\n", " ", "\r", " ", "/", " ").Replace(name)
			root := func(key string, value int) string {
				return fmt.Sprintf("-- %s/%[1]s.tf --\nlocals { m = { %q = %d } }\nresource \"t\" \"a\" { x = local.m[%[2]q] }\n"+
					"resource \"t\" \"b\" { for_each = { %[4]q = 1 } }\nresource \"t\" \"c\" { y = %[4]q }\n-- %[1]s/%[1]s.tfvars --\n", dir, name, value, key)
			}
			comment := compare(t, root(name, 1), root("other", 2)+"-- broken "+dir+"/main.tf --\n}\n")(links, 60_000)
			for _, want := range []string{"moved {", "`t.a`", "`x` `1` -> `2`", "is not analysed"} {
				if !strings.Contains(comment, want) {
					t.Errorf("the comment lacks %q", want)
				}
			}
			prose, targets := live(comment)
			if strings.Contains(prose, "canary") || strings.Contains(comment, "\n/") || strings.Contains(comment, "\r") {
				t.Errorf("the name comes alive")
			}
			for _, target := range targets {
				if !strings.HasPrefix(target, "https://forge.invalid/") || !strings.Contains(target, ".tf#L") {
					t.Errorf("a link leads to %s", target)
				}
			}
			if t.Failed() {
				t.Log(comment)
			}
		})
	}
}

var folds = regexp.MustCompile(`(?s)<details>.*?</details>`)

func TestCutToFit(t *testing.T) {
	var base, head strings.Builder
	for root := range 60 {
		fmt.Fprintf(&base, "-- root%d/main.tf --\n", root)
		fmt.Fprintf(&head, "-- root%d/main.tf --\n", root)
		for i := range 30 {
			fmt.Fprintf(&base, "resource \"t\" \"r%d_%d\" { a = 1 }\n", root, i)
			fmt.Fprintf(&head, "resource \"t\" \"r%d_%d\" { a = 2 }\n", root, i+1)
		}
	}
	write := compare(t, base.String(), head.String())
	for _, limit := range []int{60_000, 10_000, 2_000} {
		comment := write(links, limit)
		if len(comment) > limit || strings.Count(comment, "<details>") != strings.Count(comment, "</details>") {
			t.Errorf("limit %d: %d bytes, or a fold is left open", limit, len(comment))
		}
		inView := folds.ReplaceAllString(comment, "")
		if n := utf8.RuneCountInString(strings.ReplaceAll(inView, "https://forge.invalid/", "")); n >= 4000 {
			t.Errorf("limit %d: %d characters are in view", limit, n)
		}
		if isCut := strings.Contains(comment, "was cut to fit"); isCut == strings.Contains(comment, "<summary>All actions") {
			t.Errorf("limit %d: the comment must either fold the rest or say that it is cut", limit)
		}
		for _, want := range []string{"60 to destroy, 1740 to update or replace, 60 to create", "60 of 60 roots", "Not listed: "} {
			if !strings.Contains(comment, want) {
				t.Errorf("limit %d: the comment lacks %q", limit, want)
			}
		}
	}
}

func TestSameAnswersAreGrouped(t *testing.T) {
	const calls = "-- a/main.tf --\nmodule \"x\" { source = \"../m\" }\n-- b/main.tf --\nmodule \"x\" { source = \"../m\" }\n"
	const module = "-- m/main.tf --\nresource \"t\" \"r\" { size = %d }\n"
	comment := compare(t, calls+fmt.Sprintf(module, 1), fmt.Sprintf(module, 2))(links, 60_000)
	if !strings.Contains(comment, "#### `a`, `b`") || strings.Count(comment, "`module.x.t.r`") != 1 {
		t.Errorf("want one row for both roots:\n%s", comment)
	}
}

// A module that is called twice is named as its source names it, which two modules may share.
func TestNamesakesAreToldApart(t *testing.T) {
	revision := func(value int) string {
		archive := fmt.Sprintf("-- main.tf --\nlocals { v = %d }\n", value)
		for i, source := range []string{"a", "a", "b", "b"} {
			archive += fmt.Sprintf("module \"m%d\" {\n source = \"./%s\"\n v = local.v\n}\n", i, source)
		}
		const module = "variable \"v\" {}\nresource \"t\" \"this\" {\n count = 0\n x = var.v\n}\n"
		return archive + "-- a/main.tf --\n" + module + "resource \"t\" \"lone\" {\n count = 0\n x = var.v\n}\n-- b/main.tf --\n" + module
	}
	got := compare(t, revision(1), revision(2))(reviewout.Links{}, 60_000)
	if want := "`t.lone.x`, `t.this.x` in `a/main.tf`, `t.this.x` in `b/main.tf`\n"; !strings.Contains(got, want) {
		t.Errorf("the comment lacks %s:\n%s", want, got)
	}
}

func TestPlanLines(t *testing.T) {
	const values = "-- %s.tfvars --\nn = %d\n"
	base := "-- main.tf --\nvariable \"n\" {}\nresource \"terraform_data\" \"a\" { count = var.n }\n"
	head := ""
	for name, n := range map[string]int{"dev": 9, "eu": 2, "test": 12, "us": 2} {
		base, head = base+fmt.Sprintf(values, name, 9), head+fmt.Sprintf(values, name, n)
	}
	testutil.Golden(t, "reviews/environments.md", []byte(compare(t, base, head)(reviewout.Links{}, 60_000)))
}

func TestAnnotationsAreCounted(t *testing.T) {
	var base strings.Builder
	for i := range 13 {
		fmt.Fprintf(&base, "resource \"terraform_data\" \"r%d\" {}\n", i)
	}
	report, _ := run(t, "-- main.tf --\n"+base.String(), "-- main.tf --\nlocals {}\n")
	got := reviewout.Annotations(report, links)
	if strings.Count(got, "::warning ") != 10 || !strings.Contains(got, "3 more warnings") {
		t.Errorf("want 10 warnings, and a count of 3 more:\n%s", got)
	}
}
