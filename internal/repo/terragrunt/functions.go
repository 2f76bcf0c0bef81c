package terragrunt

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/lang/funcs"
	"github.com/refgraph/refgraph/internal/lang/unknowns"
	words "github.com/refgraph/refgraph/internal/text"
)

// external lists the functions that ask the machine, the cloud or the command line.
var external = strings.Fields(`get_aws_account_alias get_aws_account_id get_aws_caller_identity_arn get_aws_caller_identity_user_id
	get_terraform_command get_terraform_cli_args get_terragrunt_source_cli_flag get_platform get_working_dir get_default_retryable_errors`)

// commandLists holds the functions that give a fixed list.
var commandLists = map[string]string{
	"get_terraform_commands_that_need_vars":        "apply console destroy import plan push refresh",
	"get_terraform_commands_that_need_locking":     "apply destroy import plan refresh taint untaint",
	"get_terraform_commands_that_need_input":       "apply import init plan refresh",
	"get_terraform_commands_that_need_parallelism": "apply plan destroy",
}

// isKnownFunction reports whether a function is Terraform's, or one that [scope.function] has a case for.
func isKnownFunction(name string) bool {
	_, takesText := arities[name]
	return funcs.Lookup(name).IsKnown() || takesText || readsFile(name) || commandLists[name] != "" || slices.Contains(external, name) ||
		slices.Contains([]string{runCommand, markFile, markGlob, "get_env", "find_in_parent_folders", "deep_merge"}, name)
}

// arities holds the fewest and the most arguments of the functions that take only text.
var arities = map[string][2]int{
	"get_terragrunt_dir": {0, 0}, "get_original_terragrunt_dir": {0, 0},
	"get_repo_root": {0, 0}, "get_path_from_repo_root": {0, 0}, "get_path_to_repo_root": {0, 0},
	"get_parent_terragrunt_dir": {0, 1}, "path_relative_to_include": {0, 1}, "path_relative_from_include": {0, 1},
	"abspath": {1, 1}, "constraint_check": {2, 2},
}

// function evaluates Terragrunt's own functions, and those of Terraform's that
// it gives another directory.
func (s scope) function(name string, args []cty.Value) (v cty.Value, ok bool, err error) {
	arity, takesText := arities[name]
	switch {
	case name == runCommand || !isKnownFunction(name):
		v = s.opaque(name, args)
	case funcs.Lookup(name).Needs == funcs.Moment && s.unit.options.isTimeless:
		v = eval.Unknown(name, args...)
	case funcs.Lookup(name).Needs == funcs.Moment:
		s.unit.isVolatile = true
		s.unit.options.inquiry.noteMoment()
		return cty.NilVal, false, nil
	case commandLists[name] != "":
		var commands []cty.Value
		for command := range strings.FieldsSeq(commandLists[name]) {
			commands = append(commands, cty.StringVal(command))
		}
		v = cty.ListVal(commands)
	case name == "deep_merge":
		v = cty.EmptyObjectVal
		for _, arg := range args {
			if !arg.IsNull() {
				v = mergeDeeply(v, arg)
			}
		}
	case isDecoder(name) && len(args) == 1:
		v, ok = s.unit.decodePicked(name, args[0])
		return v, ok, nil
	case name == markGlob:
		v, err = s.markGlob(args)
	case slices.Contains(external, name):
		v = s.unknownCall(unknowns.Command, name, name, args...)
	case takesText && (len(args) < arity[0] || len(args) > arity[1]):
		err = errArguments(name)
	case takesText:
		v, err = s.ofTexts(name, args)
	case name == "get_env":
		v, err = s.getEnv(args)
	case name == markFile && len(args) == 1:
		v = args[0]
		s.noteOpened(name, s.unit.scripts(wordsIn(v), s.unit.Dir)...)
	case name == "find_in_parent_folders":
		v, err = s.findInParents(args)
	case readsFile(name):
		v, err = s.read(name, args)
	default:
		return cty.NilVal, false, nil
	}
	return v, true, err
}

func errArguments(function string) error { return fmt.Errorf("%s has the wrong arguments", function) }

func (s scope) ofTexts(name string, args []cty.Value) (cty.Value, error) {
	var texts []string
	for _, arg := range args {
		t, known := text(arg)
		if !known {
			return eval.Unknown(name, args...), nil
		}
		texts = append(texts, t)
	}
	if name == "constraint_check" {
		return satisfies(texts[0], texts[1])
	}
	result, err := s.pathFunction(name, texts)
	return cty.StringVal(result), err
}

func (f *file) pathFunction(name string, args []string) (string, error) {
	u := f.unit
	switch name {
	case "get_terragrunt_dir":
		return u.absolute(f.dir()), nil
	case "get_original_terragrunt_dir":
		return u.absolute(u.Dir), nil
	case "get_repo_root":
		return anyMachine, nil
	case "get_path_from_repo_root":
		return config.Rel(u.top, f.dir()), nil
	case "get_path_to_repo_root":
		return config.Rel(f.dir(), u.top), nil
	case "abspath":
		if path.IsAbs(args[0]) {
			return path.Clean(args[0]), nil
		}
		return path.Join(u.absolute(u.Dir), args[0]), nil
	}
	included, ok := f.includeDir(args)
	switch {
	case !ok:
		return "", fmt.Errorf("%s needs the label of one of the include blocks", name)
	case name == "path_relative_to_include":
		return config.Rel(included, f.dir()), nil
	case name == "path_relative_from_include":
		return config.Rel(f.dir(), included), nil
	}
	return u.absolute(included), nil
}

func satisfies(have, want string) (cty.Value, error) {
	v, err := version.NewVersion(have)
	constraint, invalid := version.NewConstraint(want)
	if errors.Join(err, invalid) != nil {
		return cty.NilVal, errArguments("constraint_check")
	}
	return cty.BoolVal(constraint.Check(v)), nil
}

// getEnv does not give the default for a variable that the settings lack, since CI may set it.
func (s scope) getEnv(args []cty.Value) (cty.Value, error) {
	if len(args) == 0 || len(args) > 2 {
		return cty.NilVal, errArguments("get_env")
	}
	name, known := text(args[0])
	if value, set := s.unit.options.EnvVars[name]; known && set {
		return cty.StringVal(value), nil
	}
	if !known {
		return eval.Derived("get_env", args...), nil
	}
	unset := unknowns.Unknown{Kind: unknowns.Environment, Name: name, Range: s.placeOf("get_env", name)}
	s.unit.noteUnset(unset, args[1:])
	return eval.UnknownOf(unset, fmt.Sprintf("get_env(%q)", name), args...), nil
}

func (s scope) findInParents(args []cty.Value) (cty.Value, error) {
	const function = "find_in_parent_folders"
	name, known := unitFile, true
	if len(args) > 0 {
		name, known = text(args[0])
	}
	if len(args) > 2 {
		return cty.NilVal, errArguments(function)
	} else if !known {
		return eval.Derived(function, args...), nil
	}
	for _, dir := range ancestors(s.dir(), s.unit.top) {
		found := path.Join(dir, name)
		if len(args) == 0 {
			found = s.unit.unitFileIn(dir)
		}
		if config.Within(s.unit.top, found) && s.unit.exists(found) {
			return cty.StringVal(s.unit.absolute(found)), nil
		}
	}
	if len(args) == 2 {
		return args[1], nil
	}
	return s.missing(function, path.Clean(name), args, fmt.Errorf("no folder above the unit holds %s", path.Clean(name)))
}

// missing returns what a function gives for a file that is not there.
func (s scope) missing(function, name string, args []cty.Value, err error) (cty.Value, error) {
	if s.absent == nil {
		return cty.NilVal, err
	}
	*s.absent = append(*s.absent, name)
	why := unknowns.Unknown{
		Kind: unknowns.File, Name: name, Range: s.placeOf(function, name),
		Summary: words.Sentencef("%s is not in the repository", name), Remedy: words.Sentencef("Run a real plan."),
	}
	return eval.UnknownOf(why, name, append(slices.Clip(args), cty.StringVal(function))...), nil
}
