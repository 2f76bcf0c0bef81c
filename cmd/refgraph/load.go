package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/output/query"
)

// loadFlags holds the flags that say how a configuration is evaluated.
type loadFlags struct {
	fetchFlags
	environmentFlags
	inputs    []globalref.Input
	malformed bool // some --var has no "="
	workspace string
	schema    string
	expand    bool
}

func (f *loadFlags) register(cmd *cobra.Command) {
	f.environmentFlags.register(cmd)
	f.registerValues(cmd)
}

// registerValues is register without --env and --settings.
func (f *loadFlags) registerValues(cmd *cobra.Command) {
	f.fetchFlags.register(cmd)
	flags := cmd.Flags()
	flags.Var(repeated{"NAME=VALUE", f.addVar}, "var", "set a root variable (repeatable)")
	flags.Var(repeated{"FILE", f.addVarFile}, "var-file", "set root variables from a tfvars file (repeatable)")
	flags.StringVar(&f.workspace, "workspace", "", "the `NAME` that terraform.workspace gives (default \"default\")")
	flags.StringVar(&f.schema, "schema", "", "a `FILE` written by 'tofu providers schema -json'")
}

func (f *loadFlags) registerExpand(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.expand, "expand", false, "show each instance of count and for_each")
}

// addVar reports no error itself, since the flag parser would print the value with it.
func (f *loadFlags) addVar(text string) error {
	name, value, ok := strings.Cut(text, "=")
	f.malformed = f.malformed || !ok || name == ""
	f.inputs = append(f.inputs, globalref.Input{Name: strings.TrimSpace(name), Value: value})
	return nil
}

// addVarFile looks in the working directory, and leaves a name that is not
// there to be found from the root module's.
func (f *loadFlags) addVarFile(name string) (err error) {
	if _, missing := os.Stat(name); missing == nil {
		name, err = filepath.Abs(name)
	}
	f.inputs = append(f.inputs, globalref.Input{File: name})
	return err
}

func (f *loadFlags) options() (options globalref.Options, err error) {
	if f.malformed {
		return options, errors.New("--var takes NAME=VALUE")
	}
	options = globalref.Options{Inputs: f.inputs, Environ: os.Environ(), Workspace: f.workspace, Expand: f.expand, Packages: f.store()}
	options.Environment, options.SettingsFile = f.environment, f.settings
	if f.schema != "" {
		options.Schema, err = readSchema(f.schema)
	}
	return options, err
}

func readSchema(name string) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("--schema %s: not a regular file", name)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("--schema %s: %w", name, config.Cause(err))
	}
	return data, nil
}

// analysisOptions is options for the commands that share a loader among roots.
func (f *loadFlags) analysisOptions() (inner analysis.Options, err error) {
	options, err := f.options()
	inner = analysis.Options{Environ: options.Environ, Workspace: options.Workspace, Packages: options.Packages}
	for _, input := range options.Inputs {
		inner.Inputs = append(inner.Inputs, eval.Input(input))
	}
	if options.Schema != nil {
		inner.Schemas, err = schema.Parse(options.Schema)
	}
	return inner, err
}

// load reads a root module, and prints its diagnostics.
func (f *loadFlags) load(cmd *cobra.Command, dir string) (*globalref.Analyzer, error) {
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	stop := f.progress(cmd, func() string { return "Reading " + dir })
	a, err := globalref.Load(dir, options)
	stop()
	if err != nil {
		return nil, err
	}
	query.Diagnostics(cmd.ErrOrStderr(), a.Diagnostics(), quoterFor(dir))
	return a, nil
}

// conclude returns how a command ends, given how writing its answer went.
func conclude(written error, diagnostics graph.Diagnostics) error {
	if written == nil && diagnostics.HasErrors() {
		return errFailed
	}
	return written
}
