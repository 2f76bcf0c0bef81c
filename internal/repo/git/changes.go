package git

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Change is a file or symbolic link whose content or mode differs between
// two revisions. A rename is a removal and an addition.
type Change struct {
	Path   string
	Action Action
	// Err, which wraps ErrSubmodule, is set where Path is a submodule that
	// changed and cannot be read. Anything under Path may then differ.
	Err error
	// NewContent is false where the content may be the same, as after a change of mode.
	NewContent bool

	indexed *node  // the new version, where git holds it
	repo    *Repo  // the innermost that holds a file
	inRepo  string // its path there
}

// An Action is what happened to a path.
type Action string

// The actions.
const (
	Added    Action = "added"
	Removed  Action = "removed"
	Modified Action = "modified"
)

// Changes returns what differs between two commits, sorted by path.
func (r *Repo) Changes(from, to Commit) ([]Change, error) {
	pairs, err := r.diff("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none",
		"--end-of-options", string(from), string(to), "--")
	if err != nil {
		return nil, err
	}
	return r.expand(pairs, false)
}

// A version is a path's mode and object id in one revision.
type version struct{ mode, id string }

func (v version) isFile() bool { return v.mode != modeAbsent && v.mode != modeSubmodule }

// isKnown is false for a file on disk that git has not hashed.
func (v version) isKnown() bool { return strings.Trim(v.id, "0") != "" }

// commit returns the commit of a submodule, and "" for all else.
func (v version) commit() Commit {
	if v.mode != modeSubmodule {
		return ""
	}
	return Commit(v.id)
}

// A pair is the two versions of a path that may differ.
type pair struct {
	path     string
	old, new version
}

// diff runs a command that prints git's raw diff format.
func (r *Repo) diff(args ...string) ([]pair, error) {
	out, err := r.output("", args...)
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for record := range slices.Chunk(records(out), 2) {
		f := strings.Fields(strings.TrimPrefix(record[0], ":"))
		if len(record) != 2 || len(f) != 5 {
			return nil, fmt.Errorf("git diff: unexpected entry %q", record)
		}
		pairs = append(pairs, pair{record[1], version{f[0], f[2]}, version{f[1], f[3]}})
	}
	return pairs, nil
}

// expand turns pairs into changes, going into submodules. With onDisk, the new
// version of a submodule is its working tree.
func (r *Repo) expand(pairs []pair, onDisk bool) ([]Change, error) {
	var changes []Change
	for _, p := range pairs {
		if p.old.isFile() || p.new.isFile() {
			changes = append(changes, r.fileChange(p))
		}
		was, is := p.old.mode == modeSubmodule, p.new.mode == modeSubmodule
		if !was && !is {
			continue
		}
		inner, err := r.submoduleChanges(p, onDisk && is)
		switch {
		case err == nil:
			changes = append(changes, inner...)
		case !errors.Is(err, ErrSubmodule):
			return nil, err
		case p.old != p.new:
			changes = append(changes, Change{Path: p.path, Action: action(was, is), Err: err})
		}
	}
	return onePerPath(changes), nil
}

func (r *Repo) fileChange(p pair) Change {
	c := Change{Path: p.path, Action: action(p.old.isFile(), p.new.isFile()), repo: r, inRepo: p.path}
	c.NewContent = c.Action != Modified || p.new.isKnown() && p.old.id != p.new.id
	if p.new.isFile() && p.new.isKnown() {
		c.indexed = r.newNode(p.path, p.new)
	}
	return c
}

func (r *Repo) submoduleChanges(p pair, onDisk bool) ([]Change, error) {
	from, to := p.old.commit(), p.new.commit()
	if onDisk {
		to = ""
	}
	sub, err := r.submodule(p.path, from, to)
	if err != nil {
		return nil, err
	}
	empty, err := sub.line("hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return nil, err
	}

	var changes []Change
	if onDisk {
		changes, err = sub.WorkTreeChanges(cmp.Or(from, Commit(empty)))
	} else {
		changes, err = sub.Changes(cmp.Or(from, Commit(empty)), cmp.Or(to, Commit(empty)))
	}
	for i := range changes {
		changes[i].Path = p.path + "/" + changes[i].Path
	}
	return changes, err
}

func action(before, after bool) Action {
	switch {
	case !before:
		return Added
	case !after:
		return Removed
	}
	return Modified
}

// onePerPath sorts changes, and joins the removal and the addition of one
// path, as when a file leaves the index and stays on disk.
func onePerPath(changes []Change) []Change {
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	var joined []Change
	for _, c := range changes {
		if last := len(joined) - 1; last >= 0 && joined[last].Path == c.Path {
			joined[last] = Change{Path: c.Path, Action: Modified, Err: cmp.Or(joined[last].Err, c.Err), repo: c.repo, inRepo: c.inRepo}
		} else {
			joined = append(joined, c)
		}
	}
	return joined
}
