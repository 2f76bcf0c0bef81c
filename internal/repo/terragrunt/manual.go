package terragrunt

import "strings"

// A treatment is what the reader makes of an argument or a block.
type treatment int

const (
	// unmodelled is all that the tables lack. An edit to it has an effect that is not known.
	unmodelled treatment = iota
	modelled
	noEffect // on a plan
	nested   // a block whose content is listed under its type and a dot
)

// inUnit lists what a unit, an included file and an autoinclude block may hold.
var inUnit = tableOf(map[treatment]string{
	nested: `include terraform terraform.extra_arguments remote_state dependency dependencies generate feature exclude`,
	modelled: `inputs locals
		include.path include.expose include.merge_strategy
		terraform.source terraform.version
		terraform.extra_arguments.commands terraform.extra_arguments.arguments terraform.extra_arguments.env_vars
		terraform.extra_arguments.required_var_files terraform.extra_arguments.optional_var_files
		remote_state.backend remote_state.config remote_state.generate
		dependency.config_path dependency.enabled dependency.skip_outputs dependency.mock_outputs
		dependency.mock_outputs_allowed_terraform_commands
		dependency.mock_outputs_merge_with_state dependency.mock_outputs_merge_strategy_with_state
		dependencies.paths
		generate.path generate.contents generate.if_exists generate.disable generate.if_disabled
		generate.comment_prefix generate.disable_signature
		feature.default
		exclude.if exclude.actions exclude.no_run exclude.exclude_dependencies`,
	noEffect: `catalog errors download_dir prevent_destroy
		iam_assume_role_duration iam_assume_role_session_name
		terraform_version_constraint terragrunt_version_constraint
		retryable_errors retry_max_attempts retry_sleep_interval_sec
		terraform.copy_terraform_lock_file terraform.mutable terraform.update_source_with_cas
		remote_state.disable_dependency_optimization generate.mutable`,
})

// inStack lists what a stack's file may hold.
var inStack = tableOf(map[treatment]string{
	nested: `unit stack`,
	modelled: `locals
		unit.source unit.path unit.values unit.no_dot_terragrunt_stack unit.autoinclude
		stack.source stack.path stack.values stack.no_dot_terragrunt_stack stack.autoinclude`,
	noEffect: `unit.no_validation unit.mutable unit.update_source_with_cas
		stack.no_validation stack.mutable stack.update_source_with_cas`,
})

// The flags and the environment variables in extra_arguments that have no effect on a plan.
var (
	idleFlags     = strings.Fields(`lock lock-timeout input no-color parallelism compact-warnings concise json out auto-approve detailed-exitcode`)
	idleVariables = strings.Fields(`TF_LOG TF_LOG_PATH TF_INPUT TF_IN_AUTOMATION TF_PLUGIN_CACHE_DIR`)
)

func tableOf(lists map[treatment]string) map[string]treatment {
	table := map[string]treatment{}
	for treatment, names := range lists {
		for name := range strings.FieldsSeq(names) {
			table[name] = treatment
		}
	}
	return table
}
