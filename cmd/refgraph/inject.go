package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/output/file"
	"github.com/refgraph/refgraph/internal/output/term"
)

// injectFlags holds --inject and --check.
type injectFlags struct {
	file  string
	check bool
}

func (f *injectFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.file, "inject", "", "put Mermaid between "+file.Start+" and "+file.End+" in this `FILE`")
	cmd.Flags().BoolVar(&f.check, "check", false, "with --inject, write nothing, and exit 1 if the diagram is stale")
}

// format returns the format to write, given the other output flags.
func (f *injectFlags) format(cmd *cobra.Command, output *outputFlags) (string, error) {
	switch {
	case f.file == "" && f.check:
		return "", errors.New("--check needs --inject FILE")
	case f.file == "":
		return output.format, nil
	case output.file != "" || cmd.Flags().Changed("format") && output.format != "mermaid":
		return "", errors.New("--inject writes Mermaid into its own file, so takes neither -o nor another --format")
	}
	return "mermaid", nil
}

// write puts a flowchart into the file. One that is current is not touched.
func (f *injectFlags) write(cmd *cobra.Command, write func(io.Writer) error) error {
	if info, err := os.Stat(f.file); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("--inject %s: not a regular file", f.file)
	}
	document, err := os.ReadFile(f.file)
	if err != nil {
		return fmt.Errorf("--inject %s: %w", f.file, config.Cause(err))
	}
	slot, err := file.Find(document)
	if err != nil {
		return fmt.Errorf("--inject %s: %w", f.file, err)
	}
	var flowchart strings.Builder
	if err := write(&flowchart); err != nil {
		return err
	}
	filled := slot.Fill(flowchart.String())
	switch {
	case bytes.Equal(filled, document):
		return nil
	case f.check:
		cmd.PrintErrf("refgraph: the diagram in %s is stale; run this again without --check\n", term.Safe(f.file))
		return errFailed
	}
	return file.Write(cmd.Context(), f.file, func(w io.Writer) error {
		_, err := w.Write(filled)
		return err
	})
}
