package modsource

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bgentry/go-netrc/netrc"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/memo"
)

// The bounds on requests and git processes.
const (
	maxParallel = 8
	timeLimit   = 5 * time.Minute
)

// Options says what a store may do.
type Options struct {
	// Fetch lets it use the network. Otherwise it only reads the cache.
	Fetch bool
	// Hosts are allowed besides the public ones. A port but the usual one is part of the name.
	Hosts []string
}

// A Store is the user's cache of packages. It asks for each origin once, so
// both sides of a change see a branch at one commit. It implements [config.Packages].
type Store struct {
	ctx        context.Context // held because loading a configuration takes none
	online     bool
	cache      cache
	hosts      []string
	registries []string
	limits     limits
	transport  http.RoundTripper
	retryWait  time.Duration

	slots             chan struct{}
	started, finished atomic.Int32

	cliConfig func() (cliConfig, error)
	netrc     func() (*netrc.Netrc, error)

	records  memo.Map[string, record]
	services memo.Map[string, service]
	listings memo.Map[[2]string, listing]
	packages memo.Map[string, *os.Root]
}

// NewStore returns a store whose fetches end with ctx.
func NewStore(ctx context.Context, options Options) *Store {
	return &Store{
		ctx: ctx, online: options.Fetch, cache: userCache(),
		hosts: slices.Concat(publicRegistries, publicForges, options.Hosts), registries: publicRegistries,
		limits: defaultLimits, transport: http.DefaultTransport, retryWait: time.Second, slots: make(chan struct{}, maxParallel),
		cliConfig: sync.OnceValues(readCLIConfig), netrc: sync.OnceValues(readNetrc),
	}
}

// Open implements [config.Packages].
func (s *Store) Open(source, constraint string) (config.Package, error) {
	a, err := parseSource(source, constraint)
	var r record
	if err == nil {
		r, err = s.find(a.origin)
	}
	if err != nil && !s.online {
		err = config.ErrNotFetched
	}
	if err != nil {
		return config.Package{}, err
	}
	root, err := s.packages.Try(r.Package, func() (*os.Root, error) { return os.OpenRoot(s.cache.packageDir(r.Package)) })
	if err != nil {
		return config.Package{}, config.Cause(err)
	}
	subdir, err := expand(root.FS(), path.Join(".", r.Subdir, a.subdir))
	return config.Package{FS: root.FS(), Subdir: subdir, Resolved: r.Resolved}, err
}

// expand returns the one directory that a name or a pattern stands for.
func expand(files fs.FS, subdir string) (string, error) {
	matches := []string{subdir}
	if strings.Contains(subdir, "*") {
		matches, _ = fs.Glob(files, subdir) // a bad pattern matches nothing
	}
	matches = slices.DeleteFunc(matches, func(name string) bool {
		info, err := fs.Stat(files, name)
		return err != nil || !info.IsDir()
	})
	switch len(matches) {
	case 0:
		return "", fmt.Errorf("the package has no directory %q", subdir)
	case 1:
		return matches[0], nil
	}
	return "", fmt.Errorf("%q matches %d directories of the package", subdir, len(matches))
}

// find returns an origin's record: the cache's where it is good enough, else a new one.
func (s *Store) find(o origin) (record, error) {
	return s.records.Try(o.key(), func() (record, error) {
		old, cached := s.cache.read(o.key())
		switch {
		case cached && (old.Pinned || !s.online):
			return old, nil
		case !s.online:
			return record{}, config.ErrNotFetched
		}
		s.started.Add(1)
		defer s.finished.Add(1)
		r, err := o.fetch(s, 0)
		if err == nil {
			return r, s.cache.write(o.key(), r)
		}
		if s.ctx.Err() != nil {
			return record{}, s.ctx.Err()
		}
		if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("over the limit of %.0f minutes a download", timeLimit.Minutes())
		}
		err = errors.New(config.WithoutCredentials(err.Error())) // net/http quotes a redirect that it cannot parse
		if cached {
			old.Resolved = strings.TrimPrefix(fmt.Sprintf("%s, an earlier run's copy (%v)", old.Resolved, err), ", ")
			return old, nil
		}
		return record{}, err
	})
}

// begin waits for a turn at the network. No holder of one may wait for another.
func (s *Store) begin() (ctx context.Context, done func()) {
	s.slots <- struct{}{}
	ctx, cancel := context.WithTimeout(s.ctx, timeLimit)
	return ctx, func() {
		cancel()
		<-s.slots
	}
}

// Status says how far fetching is, or returns "" where nothing is being fetched.
func (s *Store) Status() string {
	done, all := s.finished.Load(), s.started.Load()
	if done == all {
		return ""
	}
	return fmt.Sprintf("Fetching modules, %d of %d", done, all)
}
