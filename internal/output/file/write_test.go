package file

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteReplacesWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	name, link := filepath.Join(dir, "out"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(name, []byte("old"), 0o600), os.Symlink("out", link)); err != nil {
		t.Skip(err)
	}
	for _, tt := range []struct {
		failure error
		want    string
	}{{errors.New("halfway"), "old"}, {nil, "new"}} {
		err := Write(t.Context(), link, func(w io.Writer) error {
			_, _ = io.WriteString(w, "new")
			return tt.failure
		})
		got, _ := os.ReadFile(name)
		info, _ := os.Stat(name)
		entries, _ := os.ReadDir(dir)
		if !errors.Is(err, tt.failure) || string(got) != tt.want || info.Mode().Perm() != 0o600 || len(entries) != 2 {
			t.Errorf("got %v, %q, mode %v and %d files; want %v, %q, the old mode and 2", err, got, info.Mode(), len(entries), tt.failure, tt.want)
		}
	}
}

func TestInterruptedWriteLeavesTheFile(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "out")
	if err := os.WriteFile(name, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	err := Write(ctx, name, func(w io.Writer) error {
		interrupt()
		_, err := io.WriteString(w, "new")
		return err
	})
	got, _ := os.ReadFile(name)
	entries, _ := os.ReadDir(dir)
	if !errors.Is(err, context.Canceled) || string(got) != "old" || len(entries) != 1 {
		t.Errorf("got %v, %q and %d files; want the interrupt, the old text and 1", err, got, len(entries))
	}
}
