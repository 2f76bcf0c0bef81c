// Package roots finds how a revision of a repository is laid out.
//
// A root is a directory in which a plan is run. An environment is one way to
// run it: var files, a workspace and environment variables. A run is a root in
// one environment. [Layout.Load] is how every command reads one.
//
// Environments are inferred from var files, as docs/settings.md shows. In detail:
//
//   - Where files would give one name, the folders that differ are added: eu/prod.
//   - A file more than two folders down counts only if the root declares half of what
//     it sets, since most such files belong to tests.
//   - A file under a module inside the root is that module's.
//   - Of several roots with one name, the nearest to the file takes it.
//   - A shared file counts in a directory above the root, or at most two folders down
//     from one. Its variables that the root does not declare are ignored.
//   - A backend file other than a .tfbackend that does not parse may be a template, so
//     an edit to it is an unknown and no error.
package roots
