// Package refactor edits source, and proves each refactoring by a plan.
//
// A refactoring is a draft: text edits that are held in memory. The repository
// with the draft laid over it is compared with the repository as it is, in every
// root and environment that it touches. An obstacle is a reason why the draft
// cannot be made or is not proved. A note names something that the draft cannot
// reach, and that its user must see to.
//
// Nothing here writes a file. Files are named from the top of the repository.
package refactor
