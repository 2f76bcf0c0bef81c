package modsource

import (
	"cmp"
	"crypto"
	_ "crypto/md5" // the kinds of checksum
	_ "crypto/sha1"
	"crypto/sha256"
	_ "crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// locationHeader holds a download location.
const locationHeader = "X-Terraform-Get"

var checksumKinds = map[string]crypto.Hash{"md5": crypto.MD5, "sha1": crypto.SHA1, "sha256": crypto.SHA256, "sha512": crypto.SHA512}

// A download is a URL: an archive's, or one that answers with a location.
type download struct {
	url       url.URL
	format    string // of the archive, or ""
	checksum  string // "kind:digits", or ""
	tokenHost string // the registry that gave the URL, or ""
}

func newDownload(u *url.URL) (download, error) {
	if u.Scheme != "https" && u.Scheme != "http" {
		return download{}, errUnknownSource
	}
	query := u.Query()
	d := download{url: *u, format: query.Get("archive"), checksum: withKind(strings.ToLower(query.Get("checksum")))}
	// The rest of the query may be signed, so it stays as it is written.
	d.url.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		return strings.HasPrefix(pair, "archive=") || strings.HasPrefix(pair, "checksum=")
	}), "&")
	for format := range formats {
		if strings.HasSuffix(u.Path, "."+format) {
			d.format = cmp.Or(d.format, format)
		}
	}
	if d.format != "" && formats[d.format] == nil || strings.HasSuffix(u.Path, "xz") && d.format == "" {
		return d, errors.New("only zip, tar, tar.gz and tar.bz2 archives are fetched")
	}
	if kind, _, _ := strings.Cut(d.checksum, ":"); d.checksum != "" && checksumKinds[kind] == 0 {
		return d, errors.New("the checksum is not one of md5, sha1, sha256 and sha512")
	}
	return d, nil
}

// withKind names the kind of a checksum that is only digits, by their number.
func withKind(checksum string) string {
	for kind, hash := range checksumKinds {
		if len(checksum) == hex.EncodedLen(hash.Size()) && !strings.Contains(checksum, ":") {
			return kind + ":" + checksum
		}
	}
	return checksum
}

func (d download) access() access { return access{tokenHost: d.tokenHost, netrc: true} }

func (d download) key() string {
	d.url.User = nil
	return d.url.String() + "#" + d.format + d.checksum
}

func (d download) fetch(s *Store, hops int) (record, error) {
	if d.format == "" {
		return d.fetchLocation(s, hops)
	}
	if err := s.checkAllowed(&d.url); err != nil {
		return record{}, err
	}
	scratch, err := s.cache.scratch()
	if err != nil {
		return record{}, err
	}
	defer os.RemoveAll(scratch)
	archive, err := os.Create(filepath.Join(scratch, "archive"))
	if err != nil {
		return record{}, err
	}
	defer archive.Close()
	digest, size, err := d.save(s, archive)
	if err != nil {
		return record{}, err
	}
	r := record{Package: entryName(d.url.Host+d.url.Path, d.format+digest), Pinned: d.checksum != ""}
	return r, s.cache.add(r.Package, s.limits, func(to *unpacker) error {
		return formats[d.format](to, io.NewSectionReader(archive, 0, size))
	})
}

// save writes the archive, and returns its SHA-256 and its size.
func (d download) save(s *Store, to io.Writer) (digest string, size int64, err error) {
	kind, want, _ := strings.Cut(d.checksum, ":")
	content, check := sha256.New(), cmp.Or(checksumKinds[kind], crypto.SHA256).New()
	err = s.get(&d.url, d.access(), func(resp *http.Response) (err error) {
		size, err = io.Copy(io.MultiWriter(to, content, check), capped(resp.Body, s.limits.archive, "an archive"))
		if err != nil {
			return fmt.Errorf("downloading from %s: %w", resp.Request.URL.Host, err)
		}
		return nil
	})
	if got := hex.EncodeToString(check.Sum(nil)); err == nil && d.checksum != "" && got != want {
		err = fmt.Errorf("the archive's checksum is %s:%s, not the source's", kind, got)
	}
	return hex.EncodeToString(content.Sum(nil)), size, err
}

func (d download) fetchLocation(s *Store, hops int) (record, error) {
	from, location := &d.url, ""
	from.RawQuery = strings.TrimPrefix(from.RawQuery+"&terraform-get=1", "&")
	err := s.get(from, d.access(), func(resp *http.Response) error {
		from, location = resp.Request.URL, resp.Header.Get(locationHeader)
		if location == "" {
			location = locationInPage(io.LimitReader(resp.Body, maxReply))
		}
		if location == "" {
			return fmt.Errorf("%s gave neither an archive nor a download location; a repository's URL needs git:: before it", from.Host)
		}
		return nil
	})
	if err != nil {
		return record{}, err
	}
	r, err := s.follow(from, location, d.tokenHost, hops)
	r.Pinned = false
	return r, err
}

// locationInPage returns the content of <meta name="terraform-get">, or "".
func locationInPage(page io.Reader) string {
	for tokens := html.NewTokenizer(page); tokens.Next() != html.ErrorToken; {
		tag, attributes := tokens.Token(), map[string]string{}
		for _, a := range tag.Attr {
			attributes[a.Key] = a.Val
		}
		if tag.Data == "meta" && attributes["name"] == "terraform-get" {
			return attributes["content"]
		}
	}
	return ""
}
