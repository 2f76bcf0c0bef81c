package main

import (
	"os"
	"os/exec"
	"testing"

	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/picturetest"
)

// TestDocsPictures keeps the manual's pictures as refgraph draws them.
func TestDocsPictures(t *testing.T) {
	for name, args := range map[string][]string{
		"hub-and-spoke.svg": {"graph", "examples/hub-and-spoke", "--view", "architecture", "--title", "examples/hub-and-spoke"},
		"shop.svg":          {"graph", "examples/shop", "--view", "architecture", "--title", "examples/shop"},
		"webapp.svg":        {"graph", "examples/webapp", "--title", "examples/webapp"},
		"webapp-impact.svg": {"impact", "var.release", "--dir", "examples/webapp"},
	} {
		got, path := runIn(t, testutil.Path("."), append(args, "--format", "svg")...), testutil.Path("docs/"+name)
		if got.status != 0 || got.stderr != "" {
			t.Fatalf("refgraph %v: exit status %d\n%s", args, got.status, got.stderr)
		}
		if *testutil.Update {
			if err := os.WriteFile(path, []byte(got.stdout), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || string(want) != got.stdout {
			t.Errorf("docs/%s is stale; rerun with -update and look at it (%v)", name, err)
		}
	}
}

func TestExamplesFitASlide(t *testing.T) {
	for _, example := range []string{"webapp", "hub-and-spoke", "shop"} {
		got := runIn(t, testutil.Path("."), "graph", "examples/"+example, "--view", "architecture", "--format", "svg")
		for _, fault := range picturetest.Faults(t, []byte(got.stdout)) {
			t.Errorf("%s: %s", example, fault)
		}
	}
}

// A parent that is killed closes the child's input, and nothing else.
func TestLayoutEndsWithItsParent(t *testing.T) {
	child := exec.CommandContext(t.Context(), "refgraph", layoutCommand)
	input, err := child.StdinPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	slow := "digraph {" + picturetest.Repeat(1500, "n%[2]d -> n%[1]d; n0 -> n%[1]d") + "}\x00"
	if _, err := input.Write([]byte(slow)); err != nil {
		t.Fatal(err)
	}
	input.Close()
	if got := exitCode(child.Wait()); got != exitInterrupted {
		t.Errorf("exit status %d, want %d", got, exitInterrupted)
	}
}
