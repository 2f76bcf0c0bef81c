// Package roots finds how a revision of a repository is laid out.
//
// A root is a directory in which a plan is run. An environment is one way to
// run it: var files, a workspace and environment variables. A run is a root in
// one environment. [Layout.Load] is how every command reads one.
package roots
