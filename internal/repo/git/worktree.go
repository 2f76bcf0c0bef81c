package git

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// WorkTreeChanges returns what differs between a commit and the working tree,
// sorted by path. Untracked files count unless they are ignored; a file that
// was only touched does not, and one outside a sparse checkout is the index's.
func (r *Repo) WorkTreeChanges(from Commit) ([]Change, error) {
	pairs, err := r.trackedPairs(from)
	if err != nil {
		return nil, err
	}
	submodules, err := r.submodulePairs(from, pairs)
	if err != nil {
		return nil, err
	}
	untracked, err := r.untrackedPairs()
	if err != nil {
		return nil, err
	}
	return r.expand(slices.Concat(pairs, submodules, untracked), true)
}

// trackedPairs compares the paths that the commit or the index holds.
func (r *Repo) trackedPairs(from Commit) ([]pair, error) {
	noFilters, err := r.noFilters()
	if err != nil {
		return nil, err
	}
	// Git would look for a submodule's edits with that submodule's filters.
	pairs, err := r.diff(append(noFilters, "diff-index", "-z", "--no-renames", "--ignore-submodules=dirty",
		"--end-of-options", string(from), "--")...)
	if err != nil {
		return nil, err
	}
	if err := r.identify(pairs, noFilters); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(pairs, func(p pair) bool { return p.old == p.new }), nil
}

// noFilters returns the options that turn off every configured content filter.
func (r *Repo) noFilters() ([]string, error) {
	out, err := r.output("", "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !foundNothing(err) {
		return nil, err
	}
	var options []string
	for _, key := range records(out) {
		options = append(options, "--config-env="+key+"="+emptyVariable)
	}
	return slices.Clip(options), nil
}

// quoteLine escapes what would end a quoted name for --stdin-paths.
var quoteLine = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// identify fills in the new ids that diff-index leaves zero: those of files
// whose time stamps do not match the index, whether or not they changed.
func (r *Repo) identify(pairs []pair, noFilters []string) error {
	var files []*pair
	var names strings.Builder
	for i := range pairs {
		p := &pairs[i]
		switch {
		case !p.old.isFile() || p.old.mode != p.new.mode || p.new.isKnown():
		case p.new.mode == modeLink:
			if r.sameLink(*p) {
				p.new.id = p.old.id
			}
		case isReadable(r.onDisk(p.path)):
			files = append(files, p)
			names.WriteString(`"` + quoteLine.Replace(p.path) + "\"\n")
		}
	}
	if len(files) == 0 {
		return nil
	}
	out, err := r.output(names.String(), append(noFilters, "hash-object", "--stdin-paths")...)
	if err != nil {
		return err
	}
	ids := strings.Fields(out)
	if len(ids) != len(files) {
		return fmt.Errorf("git hash-object: %d ids for %d files", len(ids), len(files))
	}
	for i, p := range files {
		p.new.id = ids[i]
	}
	return nil
}

func (r *Repo) sameLink(p pair) bool {
	now, err := os.Readlink(r.onDisk(p.path))
	if err != nil {
		return false
	}
	before, err := r.blob(p.old.id)
	return err == nil && string(before) == filepath.ToSlash(now)
}

// isReadable reports whether hash-object would neither fail nor block on name.
func isReadable(name string) bool {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(name)
	return err == nil && f.Close() == nil
}

// submodulePairs returns the commit's submodules that are not among known.
// Their commits are unchanged, but their files may not be.
func (r *Repo) submodulePairs(from Commit, known []pair) ([]pair, error) {
	out, err := r.output("", "ls-tree", "-r", "-d", "-z", "--end-of-options", string(from))
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for _, record := range records(out) {
		meta, name, _ := strings.Cut(record, "\t")
		id, ok := strings.CutPrefix(meta, modeSubmodule+" commit ")
		if ok && !slices.ContainsFunc(known, func(p pair) bool { return p.path == name }) {
			pairs = append(pairs, pair{name, version{modeSubmodule, id}, version{modeSubmodule, id}})
		}
	}
	return pairs, nil
}

func (r *Repo) untrackedPairs() ([]pair, error) {
	out, err := r.output("", "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for _, name := range records(out) {
		p := pair{path: name, old: version{mode: modeAbsent}, new: version{mode: modeFile}}
		if dir, ok := strings.CutSuffix(name, "/"); ok { // a repository of its own
			p.path, p.new.mode = dir, modeSubmodule
		}
		pairs = append(pairs, p)
	}
	return pairs, nil
}
