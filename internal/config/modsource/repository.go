package modsource

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
)

// A repository is a git repository at a ref.
type repository struct {
	url url.URL
	scp string // the URL as written, where that was user@host:path
	ref string // "" for the default branch
}

// Git, ssh and curl each read a URL in their own way, so only characters that
// mean nothing to any of them pass.
var (
	plainUser = regexp.MustCompile(`^(\w[\w.+-]*)?$`)
	plainPath = regexp.MustCompile(`^/[\pL\pN_~.][\pL\pN_~./+ -]*$`)
	plainRef  = regexp.MustCompile(`^([\pL\pN_@][\pL\pN_./+@=#-]*)?$`)

	fullCommit  = regexp.MustCompile(`^[0-9a-fA-F]{40}$`)
	shortCommit = regexp.MustCompile(`^[0-9a-fA-F]{4,40}$`)
	// A tag that names a whole version is taken to stay where it is; v1 may move.
	releaseTag = regexp.MustCompile(`^refs/tags/.*\d+\.\d+\.\d+`)
	redirected = regexp.MustCompile(`returned error: 30[12378]`)
)

func newRepository(u *url.URL, scp string) (repository, error) {
	query, err := url.ParseQuery(u.RawQuery)
	r := repository{url.URL{Scheme: u.Scheme, User: u.User, Host: strings.ToLower(u.Host), Path: u.Path}, scp, query.Get("ref")}
	_, hasPassword := u.User.Password()
	switch isHTTP := u.Scheme == "https" || u.Scheme == "http"; {
	case defaultPorts[u.Scheme] == "":
		return r, errors.New("a repository's URL must begin with https://, ssh://, http:// or git://")
	case err != nil, CheckHost(u.Host) != nil, !isHTTP && (hasPassword || !plainUser.MatchString(u.User.Username())),
		!plainPath.MatchString(u.Path), slices.Contains(strings.Split(u.Path, "/"), ".."):
		return r, errors.New("the repository's URL is malformed, or has a character that is not passed to git")
	case !plainRef.MatchString(r.ref), strings.Contains(r.ref, ".."):
		return r, errors.New("the ref is not the name of a branch, a tag or a commit")
	}
	return r, nil
}

// name is the same for each transport.
func (r repository) name() string {
	return hostOf(&r.url) + strings.TrimSuffix(strings.TrimSuffix(r.url.Path, "/"), ".git")
}

func (r repository) key() string { return r.url.Scheme + "://" + r.name() + "@" + r.ref }

func (r repository) fetch(s *Store, hops int) (record, error) {
	if err := s.checkAllowed(&r.url); err != nil {
		return record{}, err
	}
	scratch, err := s.cache.scratch()
	if err != nil {
		return record{}, err
	}
	defer os.RemoveAll(scratch)
	c := clone{store: s, dir: scratch}
	if err := c.init(); err != nil {
		return record{}, err
	}
	c.remote = r.spelling(c)
	found, err := r.fetchWith(c)
	if err != nil && redirected.MatchString(err.Error()) && hops < maxHops {
		r.url, err = s.redirectOf(c.rewritten(c.remote))
		if err == nil {
			return r.fetch(s, hops+1)
		}
	}
	return found, err
}

// spelling returns the URL for git. The CLI turns user@host:path into ssh://,
// but a user's insteadOf may know only the form that is written.
func (r repository) spelling(c clone) string {
	full := r.url.String()
	if r.scp != "" && c.rewritten(full) == full && c.rewritten(r.scp) != r.scp {
		return r.scp
	}
	return full
}

func (r repository) fetchWith(c clone) (record, error) {
	refName, commit, err := r.resolve(c)
	if err != nil {
		return record{}, err
	}
	if !c.store.cache.has(entryName(r.name(), commit)) {
		commit, err = c.fetch(cmp.Or(refName, commit))
		if err != nil {
			return record{}, err
		}
	}
	found := record{Package: entryName(r.name(), commit), Pinned: refName == "" || releaseTag.MatchString(refName)}
	if !found.Pinned {
		found.Resolved = "commit " + commit
	}
	return found, c.store.cache.add(found.Package, c.store.limits, func(to *unpacker) error { return c.export(commit, to) })
}

// resolve returns a ref's full name and its commit. A commit has no name.
func (r repository) resolve(c clone) (name, commit string, err error) {
	if fullCommit.MatchString(r.ref) {
		return "", strings.ToLower(r.ref), nil
	}
	ref := cmp.Or(r.ref, "HEAD")
	refs, err := c.remoteRefs(ref)
	if err != nil {
		return "", "", err
	}
	for _, name := range []string{ref, "refs/" + ref, "refs/tags/" + ref, "refs/heads/" + strings.TrimPrefix(ref, "origin/")} {
		if commit := cmp.Or(refs[name+"^{}"], refs[name]); commit != "" {
			return name, commit, nil
		}
	}
	if shortCommit.MatchString(ref) {
		return "", ref, nil
	}
	return "", "", fmt.Errorf("%s has no branch or tag %q", r.name(), ref)
}

// redirectOf returns where a repository has moved. Git cannot be told which
// hosts it may be sent to, so it follows no redirect itself.
func (s *Store) redirectOf(remote string) (url.URL, error) {
	const refs = "/info/refs"
	u, err := url.Parse(strings.TrimSuffix(remote, "/") + refs + "?service=git-upload-pack")
	if err != nil {
		return url.URL{}, errUnknownSource
	}
	err = s.get(u, access{}, func(resp *http.Response) error {
		u = resp.Request.URL
		return nil
	})
	if failed, ok := errors.AsType[*statusError](err); ok && failed.status == http.StatusUnauthorized {
		u, err = failed.url, nil // git may have the credentials
	}
	if err != nil {
		return url.URL{}, err
	}
	u.Path, u.RawQuery = strings.TrimSuffix(u.Path, refs), ""
	moved, err := newRepository(u, "")
	return moved.url, err
}
