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
	kept    sync.Map // object id to []byte
	sizes   memo.Map[string, int64]
	batcher batcher
}

// blob returns a blob's content, which the caller must not modify.
func (r *Repo) blob(id string) (data []byte, err error) {
	if data, ok := r.blobs.kept.Load(id); ok {
		return data.([]byte), nil
	}
	err = r.blobs.batcher.ask(r, id, func(size int64, content io.Reader) (err error) {
		data, err = r.blobs.read(id, size, content)
		return err
	})
	return data, err
}

func (s *blobStore) read(id string, size int64, content io.Reader) ([]byte, error) {
	data := make([]byte, size+1) // a newline follows the content
	if _, err := io.ReadFull(content, data); err != nil {
		return nil, err
	}
	if size <= maxKept {
		s.kept.Store(id, data[:size])
	}
	return data[:size], nil
}

var errNotWanted = errors.New("the content is not wanted")

// blobSize returns 0 for a blob that cannot be read; reading it says why. Whoever
// asks for a size goes on to read the blob, so a small one is read at once.
func (r *Repo) blobSize(id string) int64 {
	return r.blobs.sizes.Get(id, func() (size int64) {
		_ = r.blobs.batcher.ask(r, id, func(found int64, content io.Reader) error {
			size = found
			if size > maxKept {
				return errNotWanted
			}
			_, err := r.blobs.read(id, size, content)
			return err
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
