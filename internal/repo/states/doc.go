// Package states finds which roots read each other's states, and carries a
// change from one to the next.
//
// A run writes a state. A link leads from a run that reads a state to the run
// that writes it.
package states
