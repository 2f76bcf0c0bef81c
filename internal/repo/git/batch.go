package git

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
)

// A batcher keeps one `git cat-file` running.
type batcher struct {
	mu    sync.Mutex
	batch *batch // nil until needed, and after a failure
}

// ask hands read a blob's size, and the rest of git's reply. An error from read ends the process.
func (b *batcher) ask(r *Repo, id string, read func(size int64, rest io.Reader) error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.batch == nil {
		started, err := r.startBatch()
		if err != nil {
			return err
		}
		b.batch = started
	}
	size, err := b.batch.request(id)
	if err == nil {
		err = read(size, b.batch.replies)
	}
	if err != nil {
		stderr := b.batch.stop()
		b.batch = nil
		return r.failure("cat-file", err, stderr)
	}
	return nil
}

// A batch is a running `git cat-file`.
type batch struct {
	requests io.Writer
	replies  *bufio.Reader
	// stop ends the process and returns its standard error.
	stop func() string
}

func (r *Repo) startBatch() (*batch, error) {
	var stderr bytes.Buffer
	cmd := r.command("cat-file", "--batch")
	cmd.Stderr = &stderr
	if err := r.children.begin(r.ctx); err != nil {
		return nil, err
	}
	var stdout io.ReadCloser
	stdin, err := cmd.StdinPipe()
	if err == nil {
		stdout, err = cmd.StdoutPipe()
	}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		r.children.end()
		return nil, r.failure("cat-file", err, "")
	}

	reaped := make(chan struct{})
	go func() {
		_ = cmd.Wait() // a reader learns of the end from its pipe
		close(reaped)
		r.children.end()
	}()
	stop := func() string {
		_ = cmd.Process.Kill() // fails only if it has ended already
		<-reaped
		return stderr.String()
	}
	return &batch{stdin, bufio.NewReaderSize(stdout, 64<<10), stop}, nil
}

// request reads a reply's header, and returns the blob's size.
func (b *batch) request(id string) (int64, error) {
	if _, err := io.WriteString(b.requests, id+"\n"); err != nil {
		return 0, err
	}
	header, err := b.replies.ReadString('\n')
	if err != nil {
		return 0, fmt.Errorf("no reply: %w", err)
	}
	digits, ok := strings.CutPrefix(strings.TrimSpace(header), id+" blob ")
	if !ok {
		return 0, errMissingObject
	}
	return strconv.ParseInt(digits, 10, 64)
}
