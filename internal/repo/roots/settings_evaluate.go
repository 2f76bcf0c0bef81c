package roots

import (
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/datafiles"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/funcs"
)

// rootSettings evaluates the blocks that match one root, all on one budget.
type rootSettings struct {
	blocks  []rootBlock
	context eval.Context
	// env is the environment at hand. It collects the diagnostics and the files that are read.
	env *Environment
}

func (l *Layout) settingsOf(dir string, blocks []rootBlock) *rootSettings {
	s := &rootSettings{blocks: blocks}
	s.context.Files = &datafiles.Reader{Source: l.Source, Root: dir, Boundary: l.Top}
	s.context.Variable = func(name string) (cty.Value, bool) {
		value, ok := map[string]string{"name": l.NameOf(dir), "dir": config.Rel(blocks[0].dir, dir), "environment": s.env.Name}[name]
		return cty.StringVal(value), ok
	}
	s.context.Function = func(name string, args []cty.Value) (cty.Value, bool, error) {
		if funcs.Lookup(name).ReadsFile() && len(args) > 0 && eval.Showable(args[0]) && !args[0].IsNull() && args[0].Type() == cty.String {
			file, _ := args[0].Unmark()
			s.env.settingsRead = append(s.env.settingsRead, path.Join(dir, file.AsString()))
		}
		return cty.NilVal, false, nil
	}
	return s
}

// naming returns the last `environments` among the blocks, or nil.
func (s *rootSettings) naming() config.Expr {
	for _, b := range slices.Backward(s.blocks) {
		if b.environments != nil {
			return b.environments
		}
	}
	return nil
}

func (s *rootSettings) namedAt() hcl.Range {
	if e := s.naming(); e != nil {
		return e.Range()
	}
	return hcl.Range{}
}

// environments returns those that the settings name, and whether they replace
// the inferred ones, as they do by naming either environments or var files.
func (s *rootSettings) environments() (environments []Environment, replace bool) {
	e := s.naming()
	if e == nil && !slices.ContainsFunc(s.blocks, func(b rootBlock) bool { return b.varFiles != nil }) {
		return nil, false
	}
	s.env = &Environment{Name: DefaultEnvironment, Origin: FromSettings}
	names := s.list("environments", e)
	if slices.Contains(names, "") {
		s.fail("environments", e.Range(), "An environment's name cannot be empty.")
	}
	if len(names) == 0 || s.env.Err() != nil {
		return []Environment{*s.env}, true
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		environments = append(environments, Environment{Name: name, Origin: FromSettings, settingsRead: slices.Clip(s.env.settingsRead)})
	}
	return environments, true
}

// complete adds what the blocks say of one environment. Later blocks win.
func (s *rootSettings) complete(env *Environment) {
	s.env = env
	for _, b := range s.blocks {
		if env.Err() != nil {
			return
		}
		s.addVarFiles(b.varFiles)
		if v := s.evaluate("workspace", b.workspace, cty.String); !v.IsNull() {
			env.Workspace = v.AsString()
			env.WorkspaceRange = b.workspace.Range()
		}
		if v := s.evaluate("env_vars", b.envVars, cty.Map(cty.String)); !v.IsNull() {
			merged := map[string]string{}
			maps.Copy(merged, env.EnvVars)
			for name, value := range v.AsValueMap() {
				delete(merged, name)
				if !value.IsNull() {
					merged[name] = value.AsString()
				}
			}
			env.EnvVars = merged
			if env.Workspace == "" && merged["TF_WORKSPACE"] != "" {
				env.WorkspaceRange = b.envVars.Range()
			}
		}
	}
	if env.Workspace == "" {
		env.Workspace = env.EnvVars["TF_WORKSPACE"]
	}
}

func (s *rootSettings) addVarFiles(e config.Expr) {
	files := s.list("var_files", e)
	for i, file := range files {
		at := e.Range()
		if list, ok := e.(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) == len(files) {
			at = list.Exprs[i].Range()
		}
		switch exists, err := s.context.Files.Exists(file); {
		case !isRelativePath(file):
			s.fail("var_files", at, "Each is a slash-separated path relative to the root.")
		case exists:
			s.env.VarFiles = append(s.env.VarFiles, path.Join(s.context.Files.Root, file))
		default:
			why := "It is left out. Paths start at the root; fileexists can tell which to name."
			if err != nil {
				why = "It is left out, as " + config.Cause(err).Error() + "."
			}
			s.env.Diagnostics = append(s.env.Diagnostics, config.Warningf("settings-unmatched", at, "The var file %q matches no file", file).Because("%s", why))
		}
	}
}

// list returns a list of strings, without its nulls.
func (s *rootSettings) list(argument string, e config.Expr) (items []string) {
	if v := s.evaluate(argument, e, cty.List(cty.String)); !v.IsNull() {
		for _, item := range v.AsValueSlice() {
			if !item.IsNull() {
				items = append(items, item.AsString())
			}
		}
	}
	return items
}

// evaluate returns a known value of a type. It is null where the argument is not set, or fails.
func (s *rootSettings) evaluate(argument string, e config.Expr, ty cty.Type) cty.Value {
	if e == nil {
		return cty.NullVal(ty)
	}
	v, err := s.context.Evaluate(e)
	if failure, ok := errors.AsType[*eval.Failure](err); ok {
		s.fail(argument, failure.Range, failure.Reason)
	} else if err != nil || !eval.Showable(v) {
		s.fail(argument, e.Range(), "Its value is unknown or sensitive. Settings can use only pure functions, and files in the repository.")
	} else if converted, err := convert.Convert(v, ty); err != nil {
		s.fail(argument, e.Range(), "It must be a "+ty.FriendlyName()+".")
	} else {
		converted, _ = converted.UnmarkDeep()
		return converted
	}
	return cty.NullVal(ty)
}

func (s *rootSettings) fail(argument string, at hcl.Range, why string) {
	dir, _ := s.context.Variable("dir")
	s.env.Diagnostics = append(s.env.Diagnostics, config.Errorf("invalid-settings", at, "Cannot work out %s for %s", argument, dir.AsString()).Because("%s", why).Unread())
}
