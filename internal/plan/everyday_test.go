package plan_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/testutil"
)

var (
	everydayPrograms = flag.String("everyday", "", "record real plans of everyday edits, with the providers' programs in this `directory`")
	everydayData     = flag.String("everyday-data", testutil.Path("testdata/everyday"), "the `directory` of the edits and of their real plans")
	everydaySeed     = flag.Uint64("everyday-seed", 1, "the seed of the draw")
)

// Of the edits that are drawn, the first that a provider accepts count.
const everydayDrawn, everydayCounted = 175, 150

// An edit is one change to one resource, at one version of its provider.
type edit struct {
	version, typ string
	number       int // among its type's, from 1
	base, head   string
}

func (e edit) String() string { return fmt.Sprint(e.typ, " ", e.version, " ", e.number) }

func (e edit) provider() string {
	name, _, _ := strings.Cut(e.typ, "_")
	return name
}

var editMark = regexp.MustCompile(`(?s)«(.*?)¦(.*?)»`)

// everydayEdits returns every edit at each of some versions of its provider.
func everydayEdits(t *testing.T, versionsOf func(provider string) []string) (edits []edit) {
	archive, err := txtar.ParseFile(filepath.Join(*everydayData, "edits.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		body := string(file.Data)
		for _, version := range versionsOf(edit{typ: file.Name}.provider()) {
			for i, at := range editMark.FindAllStringSubmatchIndex(body, -1) {
				edited := body[:at[0]] + body[at[4]:at[5]] + body[at[1]:]
				edits = append(edits, edit{version, file.Name, i + 1, editMark.ReplaceAllString(body, "$1"), editMark.ReplaceAllString(edited, "$1")})
			}
		}
	}
	return edits
}

// TestEverydayEdits compares plans with real ones, which real.txt records.
// None may be wrong, and no fewer may be certain than docs/accuracy.md says.
func TestEverydayEdits(t *testing.T) {
	record := filepath.Join(*everydayData, "real.txt")
	if *everydayPrograms != "" {
		recordRealPlans(t, everydayEdits(t, installedVersions), record)
	}
	text, err := os.ReadFile(record)
	if err != nil {
		t.Fatal(err)
	}
	certain := 0
	for line := range strings.Lines(string(text)) {
		name, real, _ := strings.Cut(strings.TrimSpace(line), ": ")
		edits := everydayEdits(t, func(string) []string { return strings.Fields(name)[1:2] })
		i := slices.IndexFunc(edits, func(e edit) bool { return e.String() == name })
		if i < 0 {
			t.Fatalf("there is no edit %s; record the real plans again", name)
		}
		got := &plan.Change{Action: "none", Certain: true}
		if changes := edits[i].plan(t).Changes; len(changes) > 0 {
			got = changes[0]
		}
		switch isUnderstated := real == "replace" && got.Action != plan.Replace; {
		case isUnderstated, got.Certain && string(got.Action) != real:
			t.Errorf("%s: got %s %s, and the real plan has %s", name, got.Certainty(), got.Action, real)
		case got.Certain:
			certain++
		default:
			t.Logf("%s: possible %s, and the real plan has %s", name, got.Action, real)
		}
	}
	const documented = 143
	if t.Logf("%d are certain", certain); certain < documented {
		t.Errorf("%d are certain, want at least %d", certain, documented)
	}
}

func (e edit) plan(t *testing.T) *plan.Plan {
	root := func(body string) plan.Input {
		return load(t, testutil.FS("-- main.tf --\n"+providerBlocks(e, "http://stub")+resourceBlock(e, "it", body)))
	}
	return plan.New(root(e.base), root(e.head))
}

func resourceBlock(e edit, name, body string) string {
	return fmt.Sprintf("resource %q %q {\n%s}\n", e.typ, name, body)
}

func installedVersions(provider string) (versions []string) {
	prefix := filepath.Join(*everydayPrograms, "terraform-provider-"+provider+"_v")
	programs, _ := filepath.Glob(prefix + "*")
	for _, program := range programs {
		versions = append(versions, strings.TrimPrefix(program, prefix))
	}
	return versions
}

func recordRealPlans(t *testing.T, edits []edit, record string) {
	rand.New(rand.NewPCG(*everydaySeed, 0)).Shuffle(len(edits), func(i, j int) { edits[i], edits[j] = edits[j], edits[i] })
	edits = edits[:min(len(edits), everydayDrawn)]
	byVersion := map[string][]edit{}
	for _, e := range edits {
		byVersion[e.provider()+e.version] = append(byVersion[e.provider()+e.version], e)
	}
	actions := map[edit]string{}
	for version, group := range byVersion {
		t.Run(version, func(t *testing.T) { newOfflineRoot(t, group[0]).planAll(group, actions) })
	}
	var lines []string
	for _, e := range edits {
		if len(lines) == everydayCounted {
			break
		}
		t.Logf("drew %s: %s", e, cmp.Or(actions[e], "refused"))
		if actions[e] != "" {
			lines = append(lines, fmt.Sprintf("%s: %s\n", e, actions[e]))
		}
	}
	slices.Sort(lines)
	if err := os.WriteFile(record, []byte(strings.Join(lines, "")), 0o644); err != nil {
		t.Fatal(err)
	}
}
