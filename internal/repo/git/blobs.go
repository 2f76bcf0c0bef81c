package git

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/text"
)

// maxKept is the size of the largest blob that stays in memory once read.
const maxKept = 4 << 20

// A blobStore holds the blobs read so far, by object id, so that commits share
// the files that they have in common. Git is asked only about the blobs that a
// caller wants, since a partial clone lacks others.
type blobStore struct {
	kept              sync.Map // object id to []byte
	sizes             memo.Map[string, int64]
	contents, headers batcher
}

// blob returns a blob's content, which the caller must not modify.
func (r *Repo) blob(id string) (data []byte, err error) {
	s := &r.blobs
	if data, ok := s.kept.Load(id); ok {
		return data.([]byte), nil
	}
	err = s.contents.ask(r, "--batch", id, func(size int64, content io.Reader) error {
		data = make([]byte, size+1) // a newline follows the content
		_, err := io.ReadFull(content, data)
		data = data[:size]
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(data) <= maxKept {
		s.kept.Store(id, data)
	}
	return data, nil
}

// blobSize returns 0 for a blob that cannot be read; reading it says why.
func (r *Repo) blobSize(id string) int64 {
	return r.blobs.sizes.Get(id, func() (size int64) {
		_ = r.blobs.headers.ask(r, "--batch-check", id, func(found int64, _ io.Reader) error {
			size = found
			return nil
		})
		return size
	})
}

// missingFiles holds the paths of the files that were read and whose blobs are absent.
type missingFiles struct{ paths sync.Map }

func (m *missingFiles) note(path string, err error) {
	if errors.Is(err, ErrMissingObject) {
		m.paths.Store(path, true)
	}
}

// Missing returns an error, which wraps [ErrMissingObject], if a file of one of
// r's trees was read in vain because the clone lacks it.
func (r *Repo) Missing() error {
	var paths []string
	for path := range r.missing.paths.Range {
		paths = append(paths, path.(string))
	}
	if len(paths) == 0 {
		return nil
	}
	slices.Sort(paths)
	return fmt.Errorf("cannot read %s: %w", text.Some(paths, 3, ", "), errMissingObject)
}
