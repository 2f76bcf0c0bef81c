package modsource

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// passingFailures are the replies after which a request is sent once more.
var passingFailures = []int{
	http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusBadGateway,
	http.StatusServiceUnavailable, http.StatusGatewayTimeout,
}

// A guard is the transport of one request and its redirects. It sees each
// before it is sent, so credentials are added where they belong and never copied.
type guard struct {
	store  *Store
	access access
}

func (g guard) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := g.store.checkAllowed(req.URL); err != nil {
		return nil, err
	}
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", "refgraph")
	req.Header.Del("Referer") // the URL before may be a signed one
	if err := g.store.authorize(req, g.access); err != nil {
		return nil, err
	}
	resp, err := g.store.transport.RoundTrip(req)
	if err != nil || !slices.Contains(passingFailures, resp.StatusCode) {
		return resp, err
	}
	resp.Body.Close()
	select {
	case <-time.After(g.store.retryWait):
		return g.store.transport.RoundTrip(req)
	case <-req.Context().Done():
		return nil, req.Context().Err()
	}
}

// A statusError is a reply that is no success.
type statusError struct {
	url    *url.URL
	status int
}

func (e *statusError) Error() string {
	return fmt.Sprintf("%s answered %d %s", e.url.Host, e.status, http.StatusText(e.status))
}

// get hands a successful reply to read. Its errors name the host, and never the
// URL, which may hold a secret.
func (s *Store) get(u *url.URL, a access, read func(*http.Response) error) error {
	ctx, done := s.begin()
	defer done()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return errUnknownSource
	}
	resp, err := (&http.Client{Transport: guard{s, a}}).Do(req)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return &statusError{resp.Request.URL, resp.StatusCode}
	}
	return read(resp)
}
