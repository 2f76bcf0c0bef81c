// Bench times refgraph against a bare parse of a repository, and prints
// the ratios from that one run. Each flag adds rows.
//
//	go run ./internal/testutil/bench [FLAGS] REPOSITORY
//
// It builds refgraph from the checkout that it is run in.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	root      = flag.String("root", "", "time graph and plan of this root module of REPOSITORY")
	varFile   = flag.String("var-file", "", "a file of values for that plan")
	tofu      = flag.Bool("tofu", false, "time \"tofu graph\" in that root module, which must be initialised")
	commit    = flag.String("commit", "", "time roots and diff of this commit of REPOSITORY against its parent")
	command   = flag.String("command", "", "time refgraph with these arguments, which are split at spaces")
	history   = flag.String("history", "", "time diff once for each of the last commits of this repository")
	commits   = flag.Int("commits", 21, "how many commits that is")
	generated = flag.String("generated", "", "time, at two sizes, the generated configurations whose names match this regular expression")
	floorOf   = flag.String("floor-of", "", "take the floor of this repository, not of REPOSITORY")
	runs      = flag.Int("runs", 7, "how many runs each median is taken from")
	floor     = flag.Bool("floor", false, "only parse every .tf file under REPOSITORY")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() != 1 || *runs < 1 || *commits < 1 {
		flag.Usage()
		os.Exit(2)
	}
	run := compare
	if *floor {
		run = parseAll
	}
	if err := run(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func compare(repository string) error {
	scratch, err := os.MkdirTemp("", "refgraph-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	refgraph := filepath.Join(scratch, "refgraph")
	build := exec.Command("go", "build", "-o", refgraph, "github.com/refgraph/refgraph/cmd/refgraph")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("building refgraph: %w", err)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	parse := job{"the floor", []string{self, "-floor", cmp.Or(*floorOf, repository)}}

	pairs := repositoryPairs(refgraph, repository, parse)
	if *generated != "" {
		wanted, err := regexp.Compile(*generated)
		if err != nil {
			return err
		}
		more, err := generatedPairs(refgraph, scratch, wanted)
		if err != nil {
			return err
		}
		pairs = append(pairs, more...)
	}
	rows, err := measure(pairs, *runs)
	if err != nil {
		return err
	}
	if *history != "" {
		more, err := historyRows(refgraph, *history, *commits, parse)
		if err != nil {
			return err
		}
		rows = append(rows, more...)
	}
	return report(os.Stdout, rows)
}

func repositoryPairs(refgraph, repository string, parse job) (pairs [][2]job) {
	if *root != "" {
		dir := filepath.Join(repository, *root)
		graph := job{"graph " + *root, []string{refgraph, "graph", "--format", "json", dir}}
		plan := job{"plan " + *root, []string{refgraph, "plan", "--format", "json", dir}}
		if *varFile != "" {
			plan.args = append(plan.args, "--var-file", *varFile)
		}
		pairs = append(pairs, [2]job{graph, parse}, [2]job{plan, parse})
		if *tofu {
			real := job{"tofu graph", []string{"tofu", "-chdir=" + dir, "graph"}}
			pairs = append(pairs, [2]job{real, graph}, [2]job{real, plan})
		}
	}
	if *commit != "" {
		for _, name := range []string{"roots", "diff"} {
			pairs = append(pairs, [2]job{ofCommit(refgraph, name, repository, *commit), parse})
		}
	}
	if args := strings.Fields(*command); len(args) > 0 {
		pairs = append(pairs, [2]job{{args[0], append([]string{refgraph}, args...)}, parse})
	}
	return pairs
}
