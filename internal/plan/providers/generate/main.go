// Generate writes the tables of package providers, by studying real providers.
// It needs no credentials and no network.
//
//	go run ./internal/plan/providers/generate [flags] PROVIDER...
//
// Each PROVIDER is a program named terraform-provider-NAME_vVERSION.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/plan/providers/study"
)

func main() {
	g := generator{log: os.Stderr}
	flag.StringVar(&g.dir, "o", "internal/plan/providers/tables", "write the tables to this `directory`")
	flag.BoolVar(&g.verbose, "v", false, "report on every type, not only on those that fail")
	flag.Func("only", "study only the types that match this `regexp`, and keep the table's others", func(s string) (err error) {
		g.only, err = regexp.Compile(s)
		return err
	})
	flag.Parse()
	if flag.NArg() == 0 {
		fmt.Fprintln(os.Stderr, "usage: generate [flags] PROVIDER...")
		flag.PrintDefaults()
		os.Exit(2)
	}
	// Providers ignore an interrupt, so they must be stopped from here.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	for _, program := range flag.Args() {
		if err := g.generate(ctx, program); err != nil {
			fmt.Fprintf(os.Stderr, "generate: %s: %v\n", program, err)
			os.Exit(1)
		}
	}
}

type generator struct {
	dir     string
	only    *regexp.Regexp // nil for all
	verbose bool
	log     io.Writer
}

var programName = regexp.MustCompile(`^terraform-provider-([a-z0-9-]+)_v([0-9.]*[0-9])`)

// unfinished is the folder, among a provider's tables, of the studies that were interrupted.
// Its name keeps it from being embedded.
const unfinished = "_unfinished"

// generate writes the table of one version of a provider. It goes on with a study that was interrupted.
func (g generator) generate(ctx context.Context, program string) error {
	m := programName.FindStringSubmatch(filepath.Base(program))
	if m == nil {
		return errors.New("its name is not terraform-provider-NAME_vVERSION")
	}
	name, version := m[1], m[2]
	p, err := study.Open(ctx, name, program)
	if err != nil {
		return err
	}
	defer p.Close()
	if p.Unconfigured != nil {
		return fmt.Errorf("configuring the provider: %w", p.Unconfigured)
	}

	dir := filepath.Join(g.dir, name)
	start := filepath.Join(dir, unfinished)
	if g.only != nil {
		start = dir
	}
	texts, err := read(start, version)
	if err != nil {
		return err
	}
	wanted := slices.DeleteFunc(p.Types(), func(typ string) bool {
		if g.only != nil {
			return !g.only.MatchString(typ)
		}
		return texts[typ] != nil
	})
	keep := func() error {
		if g.only != nil {
			return nil
		}
		return providers.Save(start, version, texts.Whole())
	}
	if err := g.studyAll(p, wanted, texts, keep); err != nil {
		return errors.Join(err, keep())
	}
	if err := store(dir, version, texts); err != nil {
		return err
	}
	if g.only == nil {
		os.Remove(filepath.Join(start, version+".zip")) // there is none after a short study
		os.Remove(start)                                // unless other versions are in it
	}
	fmt.Fprintf(g.log, "%s %s: %d types\n", name, version, len(texts))
	return nil
}

// studyAll adds the wanted types to texts, and calls keep now and then.
func (g generator) studyAll(p *study.Provider, wanted []string, texts providers.Texts, keep func() error) error {
	const interval = 5 * time.Minute
	kept := time.Now()
	for _, typ := range wanted {
		result, err := p.Study(typ, false)
		if err != nil {
			return err
		}
		texts.Add(typ, result.Block)
		if result.Unplanned != nil {
			fmt.Fprintf(g.log, "%s: not planned: %v\n", typ, result.Unplanned)
		} else if g.verbose {
			fmt.Fprintf(g.log, "%s: %s\n", typ, result.Summary)
		}
		if time.Since(kept) > interval {
			if err := keep(); err != nil {
				return err
			}
			kept = time.Now()
		}
	}
	return nil
}

func tablesIn(dir string) providers.Directory {
	return providers.Directory{FS: os.DirFS(dir), Path: "."}
}

func read(dir, version string) (providers.Texts, error) {
	table, err := tablesIn(dir).Open(version)
	if err != nil {
		return nil, fmt.Errorf("reading the table of %s in %s: %w", version, dir, err)
	}
	return table.Texts()
}

// store adds a table to a provider's, in place of any of its major version.
// The newest is stored whole, and the others as their differences from it.
func store(dir, version string, texts providers.Texts) error {
	all := map[string]providers.Texts{version: texts}
	var superseded []string
	for _, v := range tablesIn(dir).Versions() {
		other := v.Original()
		if other != version && major(other) == major(version) {
			superseded = append(superseded, other)
		} else if other != version {
			var err error
			if all[other], err = read(dir, other); err != nil {
				return err
			}
		}
	}
	newest := slices.MaxFunc(slices.Collect(maps.Keys(all)), func(a, b string) int { return major(a) - major(b) })
	for v, texts := range all {
		base := newest
		if v == newest {
			base = ""
		}
		if err := providers.Save(dir, v, texts.Differences(base, all[base])); err != nil {
			return err
		}
	}
	for _, v := range superseded {
		if err := os.Remove(filepath.Join(dir, v+".zip")); err != nil {
			return err
		}
	}
	return nil
}

func major(version string) int {
	digits, _, _ := strings.Cut(version, ".")
	n, _ := strconv.Atoi(digits) // programName matched it
	return n
}
