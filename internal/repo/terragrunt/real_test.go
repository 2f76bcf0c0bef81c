package terragrunt

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/testutil"
)

// standIn takes tofu's place, and gives every dependency the same outputs.
const standIn = `#!/bin/sh
case "$1" in
  output) echo '{"id": {"type": "string", "value": "i-1"}, "zones": {"type": ["list", "string"], "value": ["a"]}}' ;;
  *version) echo 'OpenTofu v1.11.5' ;;
esac
`

func standInOutputs(string) (cty.Value, bool) {
	return cty.ObjectVal(map[string]cty.Value{"id": cty.StringVal("i-1"), "zones": cty.ListVal([]cty.Value{cty.StringVal("a")})}), true
}

func entries(fsys fs.FS) (names []string) {
	_ = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, _ error) error {
		if IsEntry(entry.Name()) && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func TestAgreesWithTerragrunt(t *testing.T) {
	program := testutil.Program(t, "terragrunt")
	archive, err := os.ReadFile("testdata/repository.txtar")
	if err != nil {
		t.Fatal(err)
	}
	// Terragrunt writes files, so it has a copy of its own.
	top, err := filepath.EvalSymlinks(testutil.Dir(t, string(archive)))
	tofu := filepath.Join(t.TempDir(), "tofu")
	if err == nil {
		err = os.WriteFile(tofu, []byte(standIn), 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	run := func(t *testing.T, dir, program string, args ...string) []byte {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		var stderr bytes.Buffer
		cmd.Dir, cmd.Stderr = filepath.Join(top, dir), &stderr
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "STAGE=blue", "TG_TF_PATH=" + tofu, "TG_NO_COLOR=true"}
		out, err := cmd.Output()
		if err != nil || strings.Contains(stderr.String(), "ERROR") { // render exits 0 on errors
			t.Fatalf("%s %s: %v\n%s", program, args, err, &stderr)
		}
		return bytes.ReplaceAll(out, []byte(top), []byte(anyMachine))
	}
	run(t, ".", testutil.Program(t, "git"), "init", "-q")
	run(t, "stacks", program, "stack", "generate")

	fsys := testutil.FS(string(archive))
	repository := &Repository{Loader: config.NewLoader(config.Source{FS: fsys}, nil), Top: "."}
	found := repository.Find(entries(fsys))
	links := map[string][]string{}
	for _, dir := range found.Units {
		links[dir] = nil
		for _, d := range repository.outline(dir).dependencies {
			links[dir] = append(links[dir], d.Dir)
		}
		slices.Sort(links[dir])
	}
	want := linksIn(t, run(t, ".", program, "find", "--dependencies", "--json"))
	delete(want, "old") // which it lists, though it has nothing to run
	if !reflect.DeepEqual(links, want) || len(want) != 8 || len(found.Errors) > 0 {
		t.Errorf("the units and their links are\n%v\nbut terragrunt has\n%v\n%v", links, want, found.Errors)
	}

	for _, dir := range found.Units {
		t.Run(dir, func(t *testing.T) {
			t.Parallel()
			var rendered struct{ Inputs map[string]any }
			decode(t, run(t, dir, program, "render", "--json"), &rendered)
			u := repository.Read(dir, Options{EnvVars: map[string]string{"STAGE": "blue"}, Outputs: standInOutputs})
			encoded, err := ctyjson.SimpleJSONValue{Value: u.main.inputsObject()}.MarshalJSON()
			if err != nil || len(u.diagnostics) > 0 {
				t.Fatal(err, u.diagnostics)
			}
			var inputs map[string]any
			decode(t, encoded, &inputs)
			if len(inputs) == 0 || len(inputs) != len(rendered.Inputs) {
				t.Errorf("the inputs are %v, but terragrunt has %v", slices.Sorted(maps.Keys(inputs)), slices.Sorted(maps.Keys(rendered.Inputs)))
			}
			for name, want := range rendered.Inputs {
				if !reflect.DeepEqual(inputs[name], want) {
					t.Errorf("%s is %v, but terragrunt has %v", name, inputs[name], want)
				}
			}
		})
	}
}

func decode(t *testing.T, data []byte, into any) {
	t.Helper()
	if err := json.Unmarshal(data, into); err != nil {
		t.Fatalf("%v in %s", err, data)
	}
}

func linksIn(t *testing.T, listing []byte) map[string][]string {
	var listed []struct {
		Type, Path   string
		Dependencies []string
	}
	decode(t, listing, &listed)
	links := map[string][]string{}
	for _, c := range listed {
		if c.Type == "unit" && !strings.HasPrefix(c.Path, ".catalog/") {
			links[c.Path] = slices.Sorted(slices.Values(c.Dependencies))
		}
	}
	return links
}
