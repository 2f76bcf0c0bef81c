package main

import (
	"bytes"
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/refgraph/refgraph/internal/diagram/svg/cachedir"
	"github.com/refgraph/refgraph/internal/testutil"
)

// TestMain puts this test binary on PATH as refgraph.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"refgraph": main}) }

func TestScripts(t *testing.T) {
	testutil.Program(t, "git")
	testscript.Run(t, testscript.Params{
		Dir:                 testutil.Path("testdata/script"),
		UpdateScripts:       *testutil.Update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, testutil.GitEnvironment...)
			env.Setenv(cachedir.Variable, cachedir.Dir)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": statusCommand, "valid": validCommand},
	})
}

// statusCommand is "status N PROGRAM ARGS...": it runs a program and requires that exit status.
func statusCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARGS...")
	}
	if got := exitCode(ts.Exec(args[1], args[2:]...)); strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// validCommand is "valid SCHEMA FILE": the file, or stdout, follows that JSON Schema.
func validCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: valid SCHEMA FILE")
	}
	ts.Check(testutil.CheckJSON(args[0], []byte(ts.ReadFile(args[1]))))
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// An outcome is what one run of refgraph gave.
type outcome struct {
	stdout, stderr string
	status         int
}

// runIn runs refgraph as a process in a directory.
func runIn(t testing.TB, dir string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "refgraph", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	status := exitCode(cmd.Run())
	return outcome{stdout.String(), stderr.String(), status}
}
