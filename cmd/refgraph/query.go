package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/internal/text/glob"
)

// queryFlags holds the flags of the commands that take addresses.
type queryFlags struct {
	loadFlags
	output outputFlags
	dir    string
}

func (f *queryFlags) register(cmd *cobra.Command, formats ...string) {
	f.loadFlags.register(cmd)
	f.registerExpand(cmd)
	f.output.register(cmd, formats...)
	cmd.Flags().StringVar(&f.dir, "dir", ".", "the root module's `DIR`")
	_ = cmd.MarkFlagDirname("dir")
	cmd.ValidArgsFunction = func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return f.completeAddress(f.dir, typed)
	}
}

// ask loads the configuration, and finds what each argument names in it.
func (f *queryFlags) ask(cmd *cobra.Command, args []string, find func(*globalref.Analyzer, string) ([]addrs.Ref, error)) (a *globalref.Analyzer, refs []addrs.Ref, err error) {
	if a, err = f.load(cmd, f.dir); err == nil {
		refs, err = findEach(a, args, find)
	}
	if i := slices.IndexFunc(args, isDirectory); err != nil && i >= 0 {
		err = fmt.Errorf("%s is a directory, and %s takes addresses, such as var.region; give it as --dir %[1]s", args[i], cmd.Name())
	}
	return a, refs, err
}

func isDirectory(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// findRef takes one address, which must name something.
func findRef(a *globalref.Analyzer, text string) ([]addrs.Ref, error) {
	ref, err := a.Parse(text)
	if err == nil {
		_, err = a.Find(ref)
	}
	return []addrs.Ref{ref}, err
}

// findRefs takes an address or a pattern.
func findRefs(a *globalref.Analyzer, text string) ([]addrs.Ref, error) {
	if glob.Is(text) {
		return glob.Refs(a.Graph(), text), nil
	}
	return findRef(a, text)
}

// completeAddress offers the addresses that go on from what is typed, up to their next dot.
func (f *loadFlags) completeAddress(dir, typed string) ([]string, cobra.ShellCompDirective) {
	const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	options, _ := f.options()
	a, err := globalref.Load(dir, options)
	if err != nil {
		return nil, directive
	}
	var offers []string
	seen := map[string]bool{}
	for _, n := range a.Graph().AllNodes() {
		rest, ok := strings.CutPrefix(n.String(), typed)
		if dot := strings.IndexByte(rest, '.'); dot >= 0 && !strings.Contains(typed+rest[:dot], `["`) {
			rest = rest[:dot+1]
		}
		if ok && !seen[rest] {
			seen[rest], offers = true, append(offers, typed+rest)
		}
	}
	return offers, directive
}
