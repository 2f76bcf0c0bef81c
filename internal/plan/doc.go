// Package plan says what a change does to each instance of one root, under one
// environment's values. It assumes that the base was applied and has not drifted.
//
// It pairs the instances of two evaluations, compares their arguments, and
// decides an action for each. A decision is made when it is first needed, so a
// replacement spreads to whatever reads the replaced instance.
//
// An instance that a real plan would change is always listed. A change is
// certain if it happens whatever the unknowns are, and otherwise possible.
//
// # Comparing arguments
//
// Values are compared after conversion to the argument's type. Beyond the rules in
// docs/plan.md:
//
//   - An absent argument against a value is possible where the default is computed or
//     not known. The default of AWS's region and Google's project is the provider
//     block's.
//   - Equal values are a possible change where only one is sensitive, and a change
//     where one is known only after apply.
//   - terraform_data tells types apart, such as a list from a tuple, or two nulls.
//   - name in place of name_prefix, or the reverse, is certain where the name lacks the
//     prefix.
//   - An error or a spent budget is possible, unless the expression and all that it
//     reads are the same.
//
// # How a change spreads
//
// A replacement renews all that the provider sets. An update keeps id, arn, self_link,
// what only a replacement could change, and what the edited arguments do not recompute.
// A data source that depends on a changing resource is read during the apply. With a
// condition, it depends on every resource that it comes after. A resource inherits
// create_before_destroy from any that comes after it.
//
// # Choice by choice
//
// Where a possible change depends on an unknown that only picks, both revisions are
// planned for each choice: true and false, each literal that it is compared with, each
// key of a map or each file that fits, and any other value. A value for which both
// revisions lack the key or the file is dropped, and so is the default workspace. One
// that only the base lacks is a new run. This is not done for a value that may be known
// only after apply, the key of an unknown for_each, a sensitive map, a condition inside
// try that may be no bool, or a unit whose source is unknown. The unknown part of a
// file's name is taken to hold no "..".
//
// # Computed data sources
//
// aws_iam_policy_document is written as aws 6 writes it, unless an unknown decides its
// statements, a principal's type, a condition's key or one Sid among others.
// google_iam_policy needs known roles and conditions, and no audit_config. aws_region
// and aws_partition need a known region. A deferred read stays unknown.
//
// # Failures
//
// A failure is only a warning where it rests on a file outside the repository, an
// unnamed workspace, another root's state, a block that a provider may fill in, or a
// default of a root that needs values which the repository lacks. In a review, the same
// holds for a default of a directory that may be a module.
package plan
