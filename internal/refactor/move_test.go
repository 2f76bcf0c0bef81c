package refactor_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/output/file"
	"github.com/refgraph/refgraph/internal/output/query"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/refactor"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/testutil"
)

var library = providers.Embedded()

// repository writes an archive's files to a directory that looks like a repository.
func repository(t testing.TB, archive string) string {
	return testutil.Dir(t, archive+"-- .git/HEAD --\n")
}

// move runs the arguments of mv in a repository, and writes what is proved. It returns all that a dry run would print.
func move(t testing.TB, top string, args ...string) (transcript string, written bool) {
	t.Helper()
	flags := map[string]string{}
	var addresses []string
	for i := 0; i < len(args); i++ {
		if strings.HasPrefix(args[i], "--") {
			flags[args[i]] = args[i+1]
			i++
		} else {
			addresses = append(addresses, args[i])
		}
	}
	pair, dir, done, err := roots.Unchanged(roots.Request{Dir: filepath.Join(top, flags["--dir"])})
	if err != nil {
		t.Fatal(err)
	}
	defer done()
	last := len(addresses) - 1
	request := refactor.Request{Dir: dir, From: addresses[:last], To: addresses[last], Source: flags["--source"]}
	result, err := refactor.Move(t.Context(), pair, change.Options{Providers: library}, request)
	if err != nil {
		return fmt.Sprintf("error: %v\n", err), false
	}
	var out bytes.Buffer
	query.Diagnostics(&out, result.Diagnostics, nil)
	if !result.Proved() {
		return out.String(), false
	}
	patch, _ := result.Diff(pair, library.For(nil).Resource)
	fmt.Fprintf(&out, "%s\n%s\n%s", result.Summary, result.Proof, patch)
	var replacements []file.Replacement
	for _, f := range result.Files {
		replacements = append(replacements, file.Replacement(f))
	}
	if err := file.ReplaceAll(t.Context(), top, replacements); err != nil {
		t.Fatal(err)
	}
	return out.String(), true
}

// TestMove runs the lines of each archive in testdata/refactor, one after the
// other: "mv ARGS", and "link PATH TARGET". What they print is in golden/refactor.
func TestMove(t *testing.T) {
	archives, _ := filepath.Glob(testutil.Path("testdata/refactor/*.txtar"))
	if len(archives) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range archives {
		stem := strings.TrimSuffix(filepath.Base(name), ".txtar")
		t.Run(stem, func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			top := repository(t, string(txtar.Format(archive)))
			var got string
			for line := range strings.Lines(string(archive.Comment)) {
				switch words := strings.Fields(line); words[0] {
				case "link":
					if err := os.Symlink(words[2], filepath.Join(top, words[1])); err != nil {
						t.Fatal(err)
					}
				case "mv":
					transcript, _ := move(t, top, words[1:]...)
					got += "$ " + line + transcript + "\n"
				}
			}
			testutil.Golden(t, "refactor/"+stem+".txt", []byte(got))
		})
	}
}
