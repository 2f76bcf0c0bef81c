package roots

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/refgraph/refgraph/internal/config"
)

// SettingsFile is the name of the file that holds [Settings].
const SettingsFile = ".refgraph.hcl"

const maxSettingsSize = 1 << 20

// Settings are a repository's choices, from a file such as:
//
//	format_version = 1
//	fail_on        = ["KIND"]
//
//	roots {
//	  include = ["modules/network"] # roots, even though others call them
//	  ignore  = ["**/examples/**"]  # never roots
//	}
//
//	root "envs/*" {
//	  environments = ["dev", "prod"]
//	  var_files    = ["../common.tfvars", "${environment}.tfvars"] # relative to the root
//	  workspace    = "${name}-${environment}"
//	  env_vars     = { TF_VAR_stage = environment }
//	}
//
// Only format_version is required. Patterns are doublestar globs, relative to
// the file's directory. The methods take and return paths in the file system
// that the file came from. The zero value is the absence of a file.
type Settings struct {
	// FailOn is the kinds of finding that fail a run.
	FailOn []string

	file, dir       string
	include, ignore []string
	blocks          []rootBlock

	// other is set for one side of a change, to the other's. With borrows, this is the base.
	other   *Settings
	borrows bool
}

// A rootBlock says how the roots that match a pattern are run. An argument that is not set is nil.
type rootBlock struct {
	pattern string
	at      hcl.Range
	dir     string // of the settings
	tokens  string // without their layout

	environments, varFiles, workspace, envVars config.Expr
}

// loadSettingsAs reads a file of fsys as if it lay at name. Kinds are the values
// that fail_on may hold, or nil for any. With any error the settings are zero,
// since half of them could hide a root.
func loadSettingsAs(name string, fsys fs.FS, file string, kinds []string) (Settings, hcl.Diagnostics) {
	src, err := readSettings(fsys, file)
	if err != nil {
		return Settings{}, hcl.Diagnostics{settingError(config.StartOf(name), "Unreadable file", "%v.", config.Cause(err))}
	}
	body, diags := config.ParseNative(src, name)
	if diags.HasErrors() {
		return Settings{}, diags
	}
	settings, diags := decodeSettings(body, kinds)
	if diags.HasErrors() {
		return Settings{}, diags
	}
	settings.file = name
	settings.dir = path.Dir(name)
	for i, block := range slices.DeleteFunc(slices.Clone(body.Blocks), func(b *hclsyntax.Block) bool { return b.Type != "root" }) {
		settings.blocks[i].dir = settings.dir
		settings.blocks[i].tokens = tokensOf(block.Range().SliceBytes(config.Text(src)))
	}
	return settings, diags
}

// tokensOf returns source without its comments, its layout and the commas that a line break can replace.
func tokensOf(src []byte) string {
	tokens, _ := hclsyntax.LexConfig(src, "", hcl.InitialPos) // it has been parsed
	var kept []string
	for _, t := range tokens {
		if t.Type != hclsyntax.TokenComment && t.Type != hclsyntax.TokenNewline && t.Type != hclsyntax.TokenComma {
			kept = append(kept, string(t.Bytes))
		}
	}
	return strings.Join(kept, "\x00")
}

func readSettings(fsys fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSettingsSize {
		return nil, fmt.Errorf("%s must be a regular file of at most %d MiB", path.Base(name), maxSettingsSize>>20)
	}
	return fs.ReadFile(fsys, name)
}

// IsRoot reports whether the module in dir is a root, given whether discovery
// found it to be one. Ignore wins over include. In a change, it is one if either side says so.
func (s Settings) IsRoot(dir string, discovered bool) bool {
	if s.other != nil && s.other.IsRoot(dir, discovered) {
		return true
	}
	matches := func(pattern string) bool { return s.matches(pattern, dir) }
	return (discovered || slices.ContainsFunc(s.include, matches)) && !slices.ContainsFunc(s.ignore, matches)
}

// blocksFor returns the blocks that say how a root is run, in the order
// written. A base that has none takes the head's.
func (s Settings) blocksFor(dir string) []rootBlock {
	own := s.ownBlocksFor(dir)
	if len(own) == 0 && s.borrows {
		return s.other.ownBlocksFor(dir)
	}
	return own
}

func (s Settings) ownBlocksFor(dir string) []rootBlock {
	return slices.DeleteFunc(slices.Clone(s.blocks), func(b rootBlock) bool { return !s.matches(b.pattern, dir) })
}

func (s Settings) unmatchedBlocks(roots []Root) (warnings []config.Diagnostic) {
	for _, b := range s.blocks {
		if !slices.ContainsFunc(roots, func(root Root) bool { return s.matches(b.pattern, root.Dir) }) {
			warnings = append(warnings, config.Warningf("settings-unmatched", b.at, "The pattern %q matches no root", b.pattern).
				Because("A pattern is a glob from the directory of the settings, and `refgraph roots` lists the roots."))
		}
	}
	return warnings
}

func (s Settings) matches(pattern, dir string) bool {
	if dir == s.dir {
		// A glob would take "." for a name, which "*" matches.
		return pattern == "." || pattern == "**"
	}
	return config.Within(s.dir, dir) && doublestar.MatchUnvalidated(pattern, config.Rel(s.dir, dir))
}
