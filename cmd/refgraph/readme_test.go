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

var quotedComment = regexp.MustCompile(`(?s)<!-- comment -->\n.*<!-- /comment -->`)

// TestReadmeComment holds the README to the real comment, as far as its picture.
func TestReadmeComment(t *testing.T) {
	repository := gittest.New(t)
	if err := os.CopyFS(filepath.Join(repository.Dir, "examples", "webapp"), os.DirFS(testutil.Path("examples/webapp"))); err != nil {
		t.Fatal(err)
	}
	repository.Commit()
	cmd := exec.CommandContext(t.Context(), testutil.Program(t, "sh"), "-c",
		"sed -i.bak '/allocated_storage/{p;s/allocated_storage.*/storage_encrypted = true/;}' examples/webapp/modules/database/main.tf"+
			" && refgraph diff --base main --format markdown")
	cmd.Dir = repository.Dir
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	comment, _, _ := strings.Cut(string(output), "\n\n<details>")
	want := "<!-- comment -->\n"
	for line := range strings.Lines(comment) {
		want += strings.TrimSpace("> "+line) + "\n"
	}
	want += "<!-- /comment -->"

	readme, err := os.ReadFile(testutil.Path("README.md"))
	if err == nil && *testutil.Update {
		err = os.WriteFile(testutil.Path("README.md"), quotedComment.ReplaceAllLiteral(readme, []byte(want)), 0o644)
	} else if got := string(quotedComment.Find(readme)); got != want {
		t.Errorf("the README shows\n%s\nbut the comment is\n%s", got, want)
	}
	if err != nil {
		t.Fatal(err)
	}
}
