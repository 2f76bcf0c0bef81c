package providers

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/refgraph/refgraph/internal/config"
)

// A Requirement is what a root says of the version of one provider.
type Requirement struct {
	// Locked is nil where no lock file has a version that the constraints allow.
	Locked *version.Version
	// Constraints holds those of all the root's modules.
	Constraints version.Constraints
	// Unreadable says that the lock file or a constraint cannot be read, so that the version may be any.
	Unreadable bool
}

const lockFile = ".terraform.lock.hcl"

// requirementsOf returns a function that gives a root's requirement by source.
func requirementsOf(c *config.Config) func(source string) Requirement {
	if c == nil {
		return func(string) Requirement { return Requirement{} }
	}
	found := map[string]Requirement{}
	for _, m := range c.Modules {
		for name, text := range m.VersionConstraints() {
			r := found[m.ProviderSource(name)]
			constraints, err := version.NewConstraint(text)
			r.Constraints = append(r.Constraints, constraints...)
			r.Unreadable = r.Unreadable || err != nil && strings.TrimSpace(text) != ""
			found[m.ProviderSource(name)] = r
		}
	}
	locks, isRead := readLocks(c)
	return func(source string) Requirement {
		r := found[source]
		r.Unreadable = r.Unreadable || !isRead
		// A lock file may have entries of both default registries.
		for _, text := range locks[source] {
			locked, err := version.NewVersion(text)
			if err != nil {
				r.Unreadable = true
			} else if r.Constraints.Check(locked) && (r.Locked == nil || locked.GreaterThan(r.Locked)) {
				r.Locked = locked
			}
		}
		return r
	}
}

// readLocks returns the versions in a root's lock file, by source.
func readLocks(c *config.Config) (locks map[string][]string, isRead bool) {
	file, err := c.Values(path.Join(c.Root.Module.Dir, lockFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, true
	}
	if err != nil || slices.ContainsFunc(file.Diagnostics, func(d config.Diagnostic) bool { return !d.Warning }) {
		return nil, false
	}
	locks = map[string][]string{}
	for _, b := range file.Body.BlocksOf("provider") {
		if len(b.Labels) == 1 {
			text, _ := config.String(b.Body.Expr("version"))
			source := config.WithoutRegistry(strings.ToLower(b.Labels[0]))
			locks[source] = append(locks[source], text)
		}
	}
	return locks, true
}

// exact returns the one version that the root can run, or nil.
func (r Requirement) exact() *version.Version {
	if r.Locked != nil {
		return r.Locked
	}
	for _, c := range r.Constraints {
		if v, err := version.NewVersion(strings.TrimLeft(c.String(), "= ")); err == nil {
			return v
		}
	}
	return nil
}

// major returns the major version that the root runs: the locked one, or else the newest
// up to the last that is known to exist. It is -1 where the constraints allow none of them.
func (r Requirement) major(last int) int {
	if exact := r.exact(); exact != nil {
		return majorOf(exact)
	}
	for major := last; major >= 0; major-- {
		if slices.ContainsFunc(r.candidates(major), r.Constraints.Check) {
			return major
		}
	}
	return -1
}

// candidates returns versions of a major version, of which the constraints allow one if they allow any.
func (r Requirement) candidates(major int) []*version.Version {
	const beyondAny = 9999
	list := []*version.Version{versionOf(major, 0, 0), versionOf(major, beyondAny, 0)}
	for _, c := range r.Constraints {
		if v, err := version.NewVersion(strings.TrimLeft(c.String(), "<>=~! ")); err == nil && majorOf(v) == major {
			list = append(list, v, versionOf(major, v.Segments()[1], v.Segments()[2]+1))
		}
	}
	return list
}

// isAfter reports whether the root surely runs a later version than v, of the same major version.
func (r Requirement) isAfter(v *version.Version) bool {
	if exact := r.exact(); exact != nil {
		return exact.GreaterThan(v)
	}
	return !r.Constraints.Check(v) && !slices.ContainsFunc(r.candidates(majorOf(v)), func(other *version.Version) bool {
		return other.LessThan(v) && r.Constraints.Check(other)
	})
}

func majorOf(v *version.Version) int { return v.Segments()[0] }

func versionOf(major, minor, patch int) *version.Version {
	return version.Must(version.NewVersion(fmt.Sprintf("%d.%d.%d", major, minor, patch)))
}
