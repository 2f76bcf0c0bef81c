package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ofCommit returns a command on what one commit changes.
func ofCommit(refgraph, command, repository, commit string) job {
	return job{command + " " + commit, []string{refgraph, command, repository, "--base", commit + "^", "--head", commit, "--format", "json"}}
}

// historyRows reviews each of a repository's last commits once, with a run of
// the floor after each, and returns the median review and the slowest.
func historyRows(refgraph, repository string, commits int, floor job) ([]row, error) {
	listed, err := exec.Command("git", "-C", repository, "rev-list", "--first-parent", "--abbrev-commit", "-n", strconv.Itoa(commits), "HEAD").Output()
	if err != nil {
		return nil, fmt.Errorf("listing the commits of %s: %w", repository, err)
	}
	var reviews []usage
	var floors sample
	for commit := range strings.FieldsSeq(string(listed)) {
		review, err := ofCommit(refgraph, "diff", repository, commit).run()
		if err != nil {
			return nil, err
		}
		reviews = append(reviews, review)
		if err := floors.add(floor); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(reviews, func(a, b usage) int { return cmp.Compare(a.seconds, b.seconds) })
	ranked := func(rank string, review usage) row {
		review.name = fmt.Sprintf("%s of %d in %s: %s", rank, len(reviews), filepath.Base(repository), review.name)
		return row{review, floors.median()}
	}
	return []row{ranked("median", reviews[len(reviews)/2]), ranked("slowest", reviews[len(reviews)-1])}, nil
}
