package main

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/gittest"
)

// The real random provider stands for one that is not embedded, under another source.
func TestLearningMakesAChangeCertain(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	const root = "-- .gitignore --\n.terraform\n-- main.tf --\nterraform {\nrequired_providers {\nrandom = { source = \"acme/random\" }\n}\n}\n" +
		"resource \"random_pet\" \"name\" { length = 2 }\nresource \"random_nothing\" \"x\" {}\n"
	r := gittest.New(t, root)
	r.Write(strings.Replace(root, "length = 2", "length = 3", 1))
	expect := func(command string, status int, want string) {
		t.Helper()
		if out := runIn(t, r.Dir, strings.Fields(command)...); out.status != status || !strings.Contains(out.stdout+out.stderr, want) {
			t.Errorf("refgraph %s: got %+v, want status %d and %q", command, out, status, want)
		}
	}
	expect("plan --base HEAD", 0, "updated or replaced")
	expect("providers learn", 2, "acme/random, version any, is not installed; run init there")

	program := filepath.Join(r.Dir, ".terraform/providers/registry.opentofu.org/acme/random/1.2.3", runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-random_v1.2.3")
	if err := os.MkdirAll(filepath.Dir(program), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(program, []byte("#!/bin/sh\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	expect("providers learn", 2, "acme/random 1.2.3: ")
	expect("providers", 0, "none")

	if err := errors.Join(os.Remove(program), os.Symlink(testutil.ProviderProgram(t, "random", "*"), program)); err != nil {
		t.Fatal(err)
	}
	expect("providers learn", 0, "acme/random 1.2.3: learnt 1 type\n  random_nothing: the provider has no such type\n")
	expect("providers learn", 0, "learnt 0 types, knew 1 already")
	expect("providers", 0, "learnt 1.2.3")
	expect("plan --base HEAD", 0, "random_pet.name must be replaced")
}
