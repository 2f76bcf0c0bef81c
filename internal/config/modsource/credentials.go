package modsource

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bgentry/go-netrc/netrc"
)

// An access says which of the user's credentials a request and its redirects may carry.
type access struct {
	tokenHost string // the registry whose token it may be, or ""
	netrc     bool
}

// authorize gives a request the credentials of its own host, and only over HTTPS.
func (s *Store) authorize(req *http.Request, a access) error {
	if req.URL.Scheme != "https" {
		return nil
	}
	host := hostOf(req.URL)
	if host == a.tokenHost {
		token, err := s.token(host)
		if err != nil {
			return err
		}
		if token != "" {
			req.Header.Set("Authorization", "Bearer "+token)
			return nil
		}
	}
	if !a.netrc || req.URL.User != nil {
		return nil
	}
	logins, err := s.netrc()
	if err != nil {
		return err
	}
	// The default entry is no host's own, so a stranger's source would choose who gets it.
	if login := logins.FindMachine(host); login != nil && !login.IsDefault() {
		req.SetBasicAuth(login.Login, login.Password)
	}
	return nil
}

// token returns a registry's token as the CLI finds it, or "".
func (s *Store) token(host string) (string, error) {
	for _, entry := range os.Environ() {
		name, token, _ := strings.Cut(entry, "=")
		name, isToken := strings.CutPrefix(name, "TF_TOKEN_")
		if isToken && token != "" && comparableHost(strings.NewReplacer("__", "-", "_", ".").Replace(name)) == host {
			return strings.TrimSpace(token), nil
		}
	}
	c, err := s.cliConfig()
	return c.tokens[host], err
}

// readNetrc leaves the parser's words out of its errors, as they may quote a password.
func readNetrc() (*netrc.Netrc, error) {
	name := netrcFile()
	text, err := readUserFile(name)
	if err != nil {
		return nil, err
	}
	logins, err := netrc.Parse(strings.NewReader(text))
	if located, ok := errors.AsType[*netrc.Error](err); ok {
		return nil, fmt.Errorf("%s:%d: this is not a valid netrc file", filepath.Base(name), located.LineNum)
	}
	return logins, err
}

// netrcFile returns "" where the user has no home.
func netrcFile() string {
	if name := os.Getenv("NETRC"); name != "" {
		return name
	}
	home, err := os.UserHomeDir()
	switch {
	case err != nil:
		return ""
	case runtime.GOOS == "windows":
		return filepath.Join(home, "_netrc")
	}
	return filepath.Join(home, ".netrc")
}
