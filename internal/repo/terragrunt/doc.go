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
package terragrunt
