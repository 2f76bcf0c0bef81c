// Package terragrunt reads Terragrunt's units as root modules, without the
// terragrunt program and without running anything.
//
// A [Unit] becomes one ordinary [config.Module], made of its source's files,
// its own and those that it generates, so that no later stage needs to know of
// Terragrunt. Its configuration reaches that module in two ways:
//
//   - As values. Expressions are evaluated as they are written, by an
//     [eval.Context] that has Terragrunt's names and functions.
//   - As references. Each file is declared as an object, whose value is the file
//     respelt in Terraform's terms: local.a becomes file["env.hcl"].locals.a, and
//     a dependency a data source. These are traced and compared, never evaluated.
//
// An error in a file is a diagnostic of the units that read it, and of no other.
//
// # Inputs
//
// Inputs travel as the text of TF_VAR_ variables, so an untyped variable gets a string,
// a typed one parses it, and an undeclared one is ignored. In rising precedence, a
// variable takes its default, inputs, TF_VAR_, the var files that load by themselves,
// extra_arguments and refgraph's flags. A null input counts as the first *.auto.tfvars.
//
// # Dependencies
//
// With enabled = false there is no link, and with skip_outputs only an order.
// mock_outputs are the value in those two cases, where the other unit declares no
// output, and where a merge strategy fills in one that it lacks.
//
// # Unknowns
//
// A command is the same in two revisions where its arguments, the files that they name,
// and up to 100 files that those name in turn are the same. An unknown source is
// followed into its first branch that is a local directory. Where one of several texts
// is generated, up to 16 are read, and what they declare differently is possible.
// Generated lines that are wholly unknown are left out, with a warning.
package terragrunt
