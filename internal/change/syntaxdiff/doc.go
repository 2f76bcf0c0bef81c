// Package syntaxdiff finds the paths at which two versions of a declaration differ.
//
// It compares syntax trees, so comments, layout, parentheses, the quoting of
// keys, the order of arguments and the choice of native or JSON syntax are no
// difference. It descends as far as both versions have the same shape, and there
// takes the whole. It evaluates nothing, so 1 + 1 differs from 2.
//
// One table lists the arguments and blocks of the language that are planned, or
// are known to have no effect on a plan. An edit to any other is unmodelled.
package syntaxdiff
