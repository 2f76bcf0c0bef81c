package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

// TestReviews checks the archives in testdata/reviews: lines, then the files of
// the commit `base`. The change is made in the working tree:
//
//	edit PATH: OLD => NEW    replace text; "delete PATH"; a file named head/PATH is written to PATH
//	link PATH = TARGET       a symbolic link, in the base too
//	crlf PATH                give the file Windows line endings
//
// What must hold, in order. "=" is "exactly these", and ">=" "at least these":
//
//	plan ROOT[@ENV] = ...    what that plan of diff lists. Certain: +created -deleted ~updated !replaced
//	                         >moved .forgotten; with either certainty: ?listed. ~a:x,y names the changed arguments
//	roots = A B              the affected roots; "findings = KIND ..." and "unknowns = KIND ..." likewise
//	access = +FROM>TO:A,B    what diff says is gained (+) or lost (-), and what it allows; a ? follows what is only possible
//	can ARGS = FROM>TO:A,B   what refgraph access ARGS lists
//	fails ROOT               diff exits with 1, and gives the error plan-fails
//	lines COMMAND <= N       its standard output has at most N lines
//	holds PATH: TEXT         the files that match PATH hold TEXT; "lacks PATH: TEXT", they do not
//	exit COMMAND = N         the exit status of refgraph COMMAND; "run COMMAND" wants 0, and may write files
//	says COMMAND: TEXT       either stream holds TEXT; "never COMMAND: TEXT", neither does
//	picture ARGS             the next lines look at `graph ARGS --view architecture`, whose nodes are named
//	                         by a part of a resource's address, or of the label where they hold no resource
//	arrow A -> B [KIND]      it has such an arrow; "no-arrow A -> B [KIND]"; "inside A in B"; "nodes <= N"
func TestReviews(t *testing.T) {
	archives, _ := filepath.Glob(testutil.Path("testdata/reviews/*/*.txtar"))
	if len(archives) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range archives {
		t.Run(filepath.Base(filepath.Dir(name))+"/"+strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			lines := slices.DeleteFunc(strings.Split(string(archive.Comment), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
			dir := makeChange(t, archive, lines)
			var diff func() reviewDocument
			var picture drawnPicture
			for _, line := range lines {
				if got, holds, isKnown := picture.check(t, dir, strings.Fields(line)); isKnown {
					if !holds {
						t.Errorf("%s\n    got %v", line, got)
					}
					continue
				}
				if diff == nil || strings.HasPrefix(line, "run ") {
					diff = sync.OnceValue(func() reviewDocument { return reviewJSON(t, dir, "diff") })
				}
				if got, holds := checkReview(t, dir, line, diff); !holds {
					t.Errorf("%s\n    got %v", line, got)
				}
			}
		})
	}
}

func makeChange(t *testing.T, archive *txtar.Archive, lines []string) (dir string) {
	var base, head string
	for _, f := range archive.Files {
		if name, ok := strings.CutPrefix(f.Name, "head/"); ok {
			head += fmt.Sprintf("-- %s --\n%s", name, f.Data)
		} else {
			base += fmt.Sprintf("-- %s --\n%s", f.Name, f.Data)
		}
	}
	for _, line := range lines {
		switch words := strings.Fields(line); words[0] {
		case "link":
			base += fmt.Sprintf("-- %s --\nLINK %s\n", words[1], words[3])
		case "delete":
			head += fmt.Sprintf("-- %s --\nDELETE\n", words[1])
		}
	}
	r := gittest.New(t, base)
	r.Git("branch", "base")
	r.Write(head)
	for _, line := range lines {
		if edit := editLine.FindStringSubmatch(line); edit != nil {
			data, err := os.ReadFile(filepath.Join(r.Dir, edit[1]))
			if err != nil || !strings.Contains(string(data), edit[2]) {
				t.Fatalf("cannot %s: %v", line, err)
			}
			r.Write("-- " + edit[1] + " --\n" + strings.ReplaceAll(string(data), edit[2], edit[3]))
		}
	}
	for _, line := range lines {
		if name, ok := strings.CutPrefix(line, "crlf "); ok {
			data, _ := os.ReadFile(filepath.Join(r.Dir, name))
			if err := os.WriteFile(filepath.Join(r.Dir, name), []byte(strings.ReplaceAll(string(data), "\n", "\r\n")), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	return r.Dir
}

var editLine = regexp.MustCompile(`^edit (.+?): (.+) => ?(.*)$`)

type reviewDocument struct {
	Unknowns    []struct{ ID, Kind string }
	Diagnostics []struct{ Code, Severity string }
	Access      []accessEntry
	Roots       []struct {
		Dir      string
		Findings []struct{ Kind string }
		Plans    []struct {
			Environment string
			Changes     []plannedChange
		}
	}
}

type plannedChange struct {
	Address, Action, Certainty string
	Arguments, Unknowns        []string
}

func reviewJSON(t *testing.T, dir, command string) (d reviewDocument) {
	out := runIn(t, dir, command, "--base", "base", "--format", "json")
	if err := json.Unmarshal([]byte(out.stdout), &d); err != nil {
		t.Fatalf("refgraph %s: %v\n%s", command, err, out.stderr)
	}
	testutil.ValidateJSON(t, command, []byte(out.stdout))
	for _, root := range d.Roots {
		for _, p := range root.Plans {
			for _, c := range p.Changes {
				isListed := func(id string) bool {
					return slices.ContainsFunc(d.Unknowns, func(u struct{ ID, Kind string }) bool { return u.ID == id })
				}
				if slices.ContainsFunc(c.Unknowns, isListed) != (c.Certainty == "possible") {
					t.Errorf("%s is %s, and has the unknowns %v", c.Address, c.Certainty, c.Unknowns)
				}
			}
		}
	}
	return d
}

func checkReview(t *testing.T, dir, line string, diff func() reviewDocument) (got any, holds bool) {
	words := strings.Fields(line)
	var names []string
	switch words[0] {
	case "edit", "delete", "link", "crlf", "tofu":
		return nil, true
	case "run":
		out := runIn(t, dir, words[1:]...)
		return out, out.status == 0
	case "lines":
		out := runIn(t, dir, words[1:len(words)-2]...)
		most, _ := strconv.Atoi(words[len(words)-1])
		return out, out.stdout != "" && strings.Count(out.stdout, "\n") <= most
	case "holds", "lacks":
		_, text, _ := strings.Cut(line, ": ")
		var content string
		files, _ := filepath.Glob(filepath.Join(dir, strings.TrimSuffix(words[1], ":")))
		for _, name := range files {
			data, _ := os.ReadFile(name)
			content += string(data)
		}
		return content, content != "" && strings.Contains(content, text) == (words[0] == "holds")
	case "access":
		for _, e := range diff().Access {
			names = append(names, e.String())
		}
	case "can":
		cut := slices.IndexFunc(words, func(word string) bool { return word == "=" || word == ">=" })
		for _, e := range accessJSON(t, dir, words[1:cut]) {
			names = append(names, e.String())
		}
		words = words[cut-1:]
	case "fails":
		found := diff().Diagnostics
		return found, slices.Contains(found, struct{ Code, Severity string }{"plan-fails", "error"}) && runIn(t, dir, "diff", "--base", "base").status == 1
	case "unknowns":
		for _, u := range diff().Unknowns {
			names = append(names, u.Kind)
		}
	case "exit":
		out := runIn(t, dir, words[1:len(words)-2]...)
		return out, strconv.Itoa(out.status) == words[len(words)-1]
	case "says", "never":
		command, text, _ := strings.Cut(line, ": ")
		out := runIn(t, dir, strings.Fields(command)[1:]...)
		said := out.stdout + out.stderr
		return said, said != "" && strings.Contains(said, text) == (words[0] == "says")
	case "plan":
		root, environment, _ := strings.Cut(words[1], "@")
		changes := diff().changesIn(root, cmp.Or(environment, "default"))
		return changes, (words[2] == ">=" || len(changes) == len(words[3:])) && !slices.ContainsFunc(words[3:], func(want string) bool {
			return !slices.ContainsFunc(changes, func(c plannedChange) bool { return c.is(want) })
		})
	case "roots":
		for _, root := range reviewJSON(t, dir, "roots").Roots {
			names = append(names, root.Dir)
		}
	case "findings":
		for _, root := range diff().Roots {
			for _, f := range root.Findings {
				names = append(names, f.Kind)
			}
		}
	default:
		return "an unknown verb", false
	}
	return names, containsAll(names, words[2:]) && (words[1] == ">=" || containsAll(words[2:], names))
}

func (d reviewDocument) changesIn(dir, environment string) (changes []plannedChange) {
	for _, root := range d.Roots {
		for _, p := range root.Plans {
			if root.Dir == dir && p.Environment == environment {
				changes = append(changes, p.Changes...)
			}
		}
	}
	return changes
}

var signs = map[string]byte{"create": '+', "delete": '-', "update": '~', "replace": '!', "move": '>', "forget": '.'}

func (c plannedChange) is(want string) bool {
	address, arguments, _ := strings.Cut(want[1:], ":")
	var changed []string
	for _, path := range c.Arguments {
		changed = append(changed, path[:strings.IndexAny(path+".", ".[")])
	}
	wanted := strings.Split(arguments, ",")
	return c.Address == address && (want[0] == '?' || want[0] == signs[c.Action] && c.Certainty == "certain") &&
		(arguments == "" || containsAll(changed, wanted) && containsAll(wanted, changed))
}
