package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing/fstest"

	"github.com/refgraph/refgraph/internal/testutil/synthetic"
)

// A scaling is one kind of work on a generated configuration, at two sizes.
type scaling struct {
	name         string
	large, small int
	// isDiff reviews the edit from one text to another. Otherwise the work is a graph.
	isDiff bool
	files  func(text string, n int) fstest.MapFS
}

func scalings() (all []scaling) {
	for _, kind := range synthetic.Chains {
		chain := func(_ string, n int) fstest.MapFS { return synthetic.Chain(kind, n) }
		all = append(all, scaling{"chained " + kind, 30_000, 3_000, false, chain})
	}
	for _, reader := range slices.Sorted(maps.Keys(synthetic.MapReaders)) {
		read := func(text string, n int) fstest.MapFS { return synthetic.Map(reader, text, n) }
		all = append(all, scaling{"keys, read by " + reader, 3_000, 300, true, read})
	}
	return append(all,
		scaling{"instances, picked by element", 3_000, 300, true, synthetic.Counted},
		scaling{"Terragrunt units", 80, 20, true, synthetic.Units},
	)
}

// generatedPairs writes those whose names match, and returns the larger and the smaller job of each.
func generatedPairs(refgraph, scratch string, wanted *regexp.Regexp) (pairs [][2]job, err error) {
	for _, s := range scalings() {
		if !wanted.MatchString(s.name) {
			continue
		}
		large, errLarge := s.job(refgraph, scratch, s.large)
		small, errSmall := s.job(refgraph, scratch, s.small)
		if err := errors.Join(errLarge, errSmall); err != nil {
			return nil, fmt.Errorf("generating %s: %w", s.name, err)
		}
		pairs = append(pairs, [2]job{large, small})
	}
	return pairs, nil
}

func (s scaling) job(refgraph, scratch string, n int) (job, error) {
	name := fmt.Sprint(n, " ", s.name)
	dir := filepath.Join(scratch, name)
	if !s.isDiff {
		return job{name, []string{refgraph, "graph", "--format", "json", dir}}, os.CopyFS(dir, s.files("", n))
	}
	git := func(args ...string) error {
		return exec.Command("git", append([]string{"-C", dir, "-c", "user.name=bench", "-c", "user.email=bench@example.com"}, args...)...).Run()
	}
	err := errors.Join(os.CopyFS(dir, s.files("a", n)), git("init"), git("add", "."), git("commit", "-m", "base"))
	for file, edited := range s.files("b", n) {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, file), edited.Data, 0o600))
	}
	return job{name, []string{refgraph, "diff", dir, "--base", "HEAD", "--format", "json"}}, err
}
