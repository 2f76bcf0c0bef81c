package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	goBlock      = regexp.MustCompile("(?ms)^```go\n(.*?)^```$")
	fileBlock    = regexp.MustCompile("(?ms)^```hcl\n# (\\S+/\\S+)\n(.*?)^```$")
	commandLine  = regexp.MustCompile(`(?m)^\$ (.*)$`)
)

// manualPages returns the paths of the Markdown files at the top and under docs.
func manualPages() (pages []string) {
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/guides/*.md"} {
		found, _ := filepath.Glob(testutil.Path(pattern))
		pages = append(pages, found...)
	}
	return pages
}

// TestDocsExamples reruns each console block of the manual, in a repository that holds
// the examples, and each hcl block that opens with a path in a comment.
func TestDocsExamples(t *testing.T) {
	shell := testutil.Program(t, "sh")
	for _, page := range manualPages() {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			repository := gittest.New(t)
			if err := os.CopyFS(filepath.Join(repository.Dir, "examples"), os.DirFS(testutil.Path("examples"))); err != nil {
				t.Fatal(err)
			}
			for _, file := range fileBlock.FindAllStringSubmatch(string(text), -1) {
				repository.Write("-- " + file[1] + " --\n# " + file[1] + "\n" + file[2])
			}
			repository.Commit()
			rerun := consoleBlock.ReplaceAllStringFunc(string(text), func(want string) string {
				got := "```console\n"
				for _, line := range commandLine.FindAllStringSubmatch(want, -1) {
					cmd := exec.CommandContext(t.Context(), shell, "-c", line[1])
					cmd.Dir = repository.Dir
					output, _ := cmd.CombinedOutput() // a page may show a failure
					got += line[0] + "\n" + string(output)
				}
				got = strings.TrimSuffix(got, "\n") + "\n```"
				if got != want && !*testutil.Update {
					t.Errorf("the page shows\n%s\nbut the commands give\n%s", want, got)
				}
				return got
			})
			if *testutil.Update && rerun != string(text) {
				if err := os.WriteFile(page, []byte(rerun), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func TestDocsProgram(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(testutil.Path("docs/library.md"))
	if err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(program, goBlock.FindSubmatch(text)[1], 0o644); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), testutil.Program(t, "go"), "run", program)
	cmd.Dir = testutil.Path(".")
	output, err := cmd.CombinedOutput()
	for _, want := range []string{"direct module.app.aws_lb_target_group.web.port modules/app/main.tf:", "\nflowchart "} {
		if err != nil || !strings.Contains(string(output), want) {
			t.Errorf("the program gives %v, and lacks %q:\n%s", err, want, output)
		}
	}
}
