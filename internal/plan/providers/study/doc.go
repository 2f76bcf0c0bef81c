// Package study finds the facts of a provider's resource types, by asking the
// provider's own program for plans over the plugin protocol. The program gets
// dummy credentials, none of the caller's environment, and a proxy that refuses
// every request.
//
// A trial is one way of changing a field. Evidence is what the trials showed of
// one field, and the facts are concluded from it.
//
// # Method
//
// PlanResourceChange skips validation, so one plan can change all of a type's
// arguments, and the answer names those that force a replacement. Where a plan fails,
// or names only a block, the arguments are split and tried again. The prior state comes
// from a plan to create the resource, with made-up values for what is unknown. Each
// version is studied by itself, since equal schemas can hide different rules.
//
// Samples are guessed from an argument's name and corrected by the provider's
// validation messages, which also give the limits. A limit is kept only where it is the
// provider's one objection. Each argument goes between two samples, to and from
// absence, to unknown, through its choices and through respellings. Collections and
// blocks grow and shrink. Last, the arguments that update are edited in ever smaller
// groups, to find the computed attributes that each makes unknown.
//
// An argument replaces "always" if every plan that changed it replaced the resource, at
// least one of them between two known values. With the older SDK, the plan of a
// creation must name it too, which a rule that compares old and new values seldom does.
// It replaces "never" if no plan did, and otherwise "sometimes".
//
// # Limits
//
// Trials can miss the values for which a rule replaces. So conditional.txt lists, as
// "sometimes", the arguments for which the newest aws, google, azurerm or kubernetes
// calls ForceNew or ForceNewIf while it plans. aws's region is left out, since its rule
// replaces for every change. The list does not cover the newer SDK's RequiresReplaceIf,
// older versions or other providers.
//
// Of a type with 1,500 fields or more, only the outer levels are tried, and the inner
// ones update if nothing around them replaced. A type of the newer SDK with over 400
// fields gets few plans, as each takes a second.
package study
