package terragrunt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/partial"
)

// cacheDir is where Terragrunt puts what it downloads for a unit.
const cacheDir = ".terragrunt-cache"

// A location is where a source leads.
type location struct {
	dir string // "" where its files are not at hand
	why string // they are not
	// remote is the source, with holes, where it is not a local path.
	remote string
	// assumed says that the source is not known, and may be another.
	assumed bool
	value   cty.Value // of one that is assumed
	at      hcl.Range
	in      *file
	expr    config.Expr
}

func (l location) isUnresolved() bool { return l.dir == "" && l.remote != "" }

// moduleSource returns where the unit's root module is.
func (u *Unit) moduleSource() location {
	in, e := u.terraformArgument("source")
	if e == nil {
		return location{dir: u.stored(u.Dir)}
	}
	var version string
	if in, e := u.terraformArgument("version"); e != nil {
		constraint, known := text(in.value(e))
		version = "version=" + url.QueryEscape(constraint)
		if !known {
			version = "version=" + partial.Hole
			u.drop("terraform.version", e.Range(), in.value(e))
		}
	}
	l := in.locate(e, version, u.Dir, u.Dir)
	if _, isSet := u.terraformArgument("version"); isSet != nil && !strings.HasPrefix(l.remote, "tfr://") {
		u.drop("terraform.version", isSet.Range(), cty.StringVal(version))
	}
	return l
}

// terraformArgument returns the argument of the terraform blocks that wins, or nil.
func (u *Unit) terraformArgument(name string) (*file, config.Expr) {
	for _, in := range slices.Backward(u.main.merged()) {
		for _, b := range in.body.BlocksOf("terraform") {
			if e := b.Body.Expr(name); e != nil && !in.isNothing(e) {
				return in.file, e
			}
		}
	}
	return nil, nil
}

func (f *file) isNothing(e config.Expr) bool {
	v := f.value(e)
	t, known := text(v)
	return v.IsNull() || known && t == ""
}

// locate follows a source that is written in dir. Of one that is not known, it
// takes the first branch that is a local directory. A remote one, if it is at
// hand, appears below home. The query is added to a registry's address, and may be empty.
func (f *file) locate(e config.Expr, query, dir, home string) location {
	u := f.unit
	texts, exact := f.texts(e)
	l := location{at: e.Range(), in: f, expr: e, assumed: !exact, remote: partial.Hole}
	if !exact {
		l.value = f.value(e)
		u.drop("source", e.Range(), l.value)
	}
	l.why = "It depends on an unknown value. Set what get_env reads under env_vars in the settings."
	for _, t := range texts {
		if isRemote(t) {
			l.remote = t
			if query != "" && strings.HasPrefix(t, "tfr://") {
				l.remote += "?" + query
			}
		} else if partial.Known(t) {
			found, err := u.localSource(dir, t)
			if err == nil {
				l.dir = found
				l.remote = ""
				return l
			} else if exact {
				l.remote = ""
				l.why = fmt.Sprintf("Its directory cannot be read: %v.", err)
			}
		}
	}
	if exact && l.remote != "" && partial.Known(l.remote) {
		l.dir, l.why = u.download(l.remote, home, l.at)
	}
	return l
}

// isRemote tells an address from a path, which to Terragrunt need not start with a dot.
func isRemote(source string) bool {
	host, _, _ := strings.Cut(source, "/")
	return !strings.HasPrefix(source, "file://") && !strings.HasPrefix(source, ".") && strings.ContainsAny(host, ".:@")
}

func (u *Unit) localSource(dir, source string) (string, error) {
	source, _, _ = strings.Cut(strings.TrimPrefix(source, "file://"), "?")
	name, inside := u.join(dir, source)
	if !inside {
		return "", config.ErrOutside
	}
	name, err := u.resolve(name)
	if err != nil {
		return "", err
	}
	if info, err := fs.Stat(u.source.FS, name); err != nil || !info.IsDir() {
		return "", errors.New("not a directory")
	}
	return name, nil
}

// download makes a remote source appear below home, and returns its directory or why it cannot.
func (u *Unit) download(source, home string, at hcl.Range) (dir, why string) {
	const how = "Run refgraph once with --fetch."
	u.options.inquiry.notePackage()
	if u.options.Packages == nil {
		return "", how
	}
	pkg, err := u.options.Packages.Open(source, "")
	if errors.Is(err, context.Canceled) {
		u.fatal = err
	}
	if errors.Is(err, config.ErrNotFetched) {
		return "", how
	} else if err != nil {
		return "", fmt.Sprintf("It cannot be fetched: %v.", err)
	}
	if pkg.Resolved != "" {
		u.report(config.Warningf("module-resolved", at, "The source resolved to %s", pkg.Resolved).Because("It is not pinned, so Terragrunt may download another."))
		u.drop("source that is not pinned", at, cty.StringVal(source))
	}
	mounted := path.Join(home, cacheDir)
	u.source = u.source.Mount(map[string]fs.FS{mounted: pkg.FS})
	u.loader = u.loader.Over(u.source)
	return path.Join(mounted, pkg.Subdir), ""
}

// check reports a module that is not at hand, or not certain.
func (l location) check(u *Unit) {
	switch {
	case l.dir == "" && l.remote == "":
		u.report(config.Errorf("module-missing", l.at, "Cannot read the unit's source").Because("%s A local source is a path from the unit.", l.why).Unread())
	case l.dir == "":
		u.report(config.Warningf("module-not-installed", l.at, "The unit's source is not at hand").
			Because("%s Until then it is %s, any of whose inputs may reach any of its outputs.", l.why, unresolvedCall).Unread())
	case l.assumed:
		u.report(config.Warningf("module-source-unknown", l.at, "The unit's source depends on an unknown value").
			Because("Its local branch is followed, and every change is only possible. Set what get_env reads under env_vars in the settings.").Unread())
	}
}
