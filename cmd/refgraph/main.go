// Refgraph tells what a Terraform or OpenTofu change will do, from the source
// alone. Run "refgraph help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/refgraph/refgraph/internal/output/file"
	"github.com/refgraph/refgraph/internal/output/term"
)

// The exit statuses.
const (
	exitAnswered    = 0
	exitFailed      = 1
	exitCouldNotRun = 2
	exitInterrupted = 130
)

// errFailed ends a command that has written its answer, and found errors in the
// configuration or a finding to fail on.
var errFailed = errors.New("the configuration has errors, or a finding to fail on")

func main() {
	tuneCollector()
	ctx, cancel := context.WithCancel(context.Background())
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(interrupts, syscall.SIGHUP)
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed pipe is then an error, which toStdout knows
	done := make(chan error, 1)
	go func() { done <- newRootCommand().ExecuteContext(ctx) }()

	select {
	case err := <-done:
		cancel()
		os.Exit(exitStatus(err))
	case <-interrupts:
		// The context ends child processes. Analysis does not watch it, so is not waited for.
		cancel()
		select {
		case <-done:
		case <-time.After(200 * time.Millisecond):
		}
		file.Abandon()
		term.WipeProgress(os.Stderr)
		os.Exit(exitInterrupted)
	}
}

func exitStatus(err error) int {
	switch {
	case err == nil:
		return exitAnswered
	case errors.Is(err, errFailed):
		return exitFailed
	}
	fmt.Fprintln(os.Stderr, "refgraph:", term.Safe(err.Error()))
	return exitCouldNotRun
}
