package modsource

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/gitenv"
)

// A clone is a bare repository that lives for one fetch. Nothing is checked
// out, so the files can set off no filter, hook or submodule.
type clone struct {
	store  *Store
	dir    string
	remote string
}

// overrides is all that differs from the user's configuration.
var overrides = []string{
	"-c", "core.hooksPath=" + os.DevNull,
	"-c", "http.followRedirects=false",
	"-c", "core.autocrlf=false", "-c", "core.eol=lf",
	"-c", "gc.auto=0", "-c", "maintenance.auto=false",
}

// wholeExport outranks the repository's own attributes.
const wholeExport = "* -export-ignore -export-subst -filter\n"

func (c clone) init() error {
	if _, err := c.output("init", "--bare", "--template=", "--object-format=sha1"); err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(c.dir, "info"), 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.dir, "info", "attributes"), []byte(wholeExport), 0o644)
}

// rewritten returns a URL after the user's insteadOf.
func (c clone) rewritten(remote string) string {
	out, _ := c.output("ls-remote", "--get-url", "--", remote) // a failure shows in the next command
	return cmp.Or(out, remote)
}

// remoteRefs returns the object ids of the refs that a name may mean, by their full names.
func (c clone) remoteRefs(name string) (map[string]string, error) {
	out, err := c.output("ls-remote", "--", c.remote, name, name+"^{}", strings.TrimPrefix(name, "origin/"))
	refs := map[string]string{}
	for line := range strings.Lines(out) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); fullCommit.MatchString(id) {
			refs[name] = id
		}
	}
	return refs, err
}

// fetch brings a ref or a commit, and returns the commit's full id.
func (c clone) fetch(what string) (string, error) {
	fetch := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}
	_, err := c.output(append(fetch, "--depth=1", "--", c.remote, what)...)
	if err == nil {
		return c.output("rev-parse", "--verify", "FETCH_HEAD^{commit}")
	}
	// Not every server gives a commit by its id or without history, and none by a short id.
	wanted, name := []string{what}, "FETCH_HEAD"
	if shortCommit.MatchString(what) {
		wanted, name = []string{"refs/heads/*:refs/remotes/all/heads/*", "refs/tags/*:refs/remotes/all/tags/*"}, what
	}
	if _, err := c.output(slices.Concat(fetch, []string{"--", c.remote}, wanted)...); err != nil {
		return "", err
	}
	commit, err := c.output("rev-parse", "--verify", "--quiet", name+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("the repository has no branch, tag or commit %q", what)
	}
	return commit, nil
}

func (c clone) export(commit string, to *unpacker) error {
	r, w := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		w.CloseWithError(c.run(w, "archive", "--format=tar", commit))
	}()
	err := to.tar(r)
	r.Close()
	<-ended
	return err
}

func (c clone) output(args ...string) (string, error) {
	var out bytes.Buffer
	err := c.run(&out, args...)
	return strings.TrimSpace(out.String()), err
}

func (c clone) run(stdout io.Writer, args ...string) error {
	ctx, done := c.store.begin()
	defer done()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", slices.Concat(overrides, []string{"--git-dir=" + c.dir}, args)...)
	cmd.Dir, cmd.Env = c.dir, gitenv.With("GIT_TERMINAL_PROMPT=0")
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, &stderr, time.Second
	detach(cmd)
	switch err := cmd.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // ssh may leave a shared connection behind
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	default:
		return fmt.Errorf("git %s: %s", args[0], cmp.Or(complaint(stderr.String()), err.Error()))
	}
}

// complaint returns what git said up to its first fatal error, on one line and without credentials.
func complaint(stderr string) string {
	var words []string
	for line := range strings.Lines(config.WithoutCredentials(stderr)) {
		line, fatal := strings.CutPrefix(line, "fatal: ")
		words = append(words, strings.Fields(line)...)
		if fatal {
			break
		}
	}
	return fmt.Sprintf("%.400s", strings.TrimSuffix(strings.Join(words, " "), "."))
}
