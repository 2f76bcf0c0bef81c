package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/internal/output/file"
)

// outputFlags holds --format and -o.
type outputFlags struct {
	format  string // always set once the command runs
	file    string
	formats []string // the default first
}

func (f *outputFlags) register(cmd *cobra.Command, formats ...string) {
	f.formats = formats
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		f.format, err = f.chosen()
		return err
	}
	addChoice(cmd, &f.format, "format", "what to write (default "+formats[0]+", or by the extension of -o)", formats...)
	cmd.Flags().StringVarP(&f.file, "output", "o", "", "replace this `FILE`, in place of writing to standard output")
}

var formatsByExtension = map[string]string{
	".dot": "dot", ".gv": "dot", ".svg": "svg", ".json": "json", ".mmd": "mermaid", ".mermaid": "mermaid",
	".drawio": "drawio", ".html": "html", ".htm": "html", ".txt": "text", ".md": "markdown",
}

// chosen returns the format to write.
func (f *outputFlags) chosen() (string, error) {
	extension := strings.ToLower(filepath.Ext(f.file))
	switch format := formatsByExtension[extension]; {
	case f.format != "":
		return f.format, nil
	case extension == "":
		return f.formats[0], nil
	case slices.Contains(f.formats, format):
		return format, nil
	}
	return "", fmt.Errorf("cannot tell a format from the name %s; choose one with --format: %s", f.file, strings.Join(f.formats, ", "))
}

func (f *outputFlags) write(cmd *cobra.Command, write func(io.Writer) error) error {
	if f.file == "" || f.file == "-" {
		return toStdout(cmd, write)
	}
	return file.Write(cmd.Context(), f.file, write)
}

// toStdout takes a reader that has seen enough for no failure, so that the exit
// status still speaks of the configuration.
func toStdout(cmd *cobra.Command, write func(io.Writer) error) error {
	if err := cmd.Context().Err(); err != nil {
		return err // an interrupt may have cut the answer short
	}
	if err := write(cmd.OutOrStdout()); !errors.Is(err, syscall.EPIPE) {
		return err
	}
	return nil
}

// writing returns a function that writes text.
func writing(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}
