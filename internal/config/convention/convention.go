// Package convention states what holds of resources whatever their provider's
// schema and facts say, or where there are none.
package convention

import (
	"regexp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
)

// IsIdentity reports whether an attribute names its resource: it always exists,
// is never null or empty, and is new only when the resource is.
func IsIdentity(path addrs.Path) bool {
	return len(path) == 1 && (path[0] == addrs.Name("id") || path[0] == addrs.Name("arn") || path[0] == addrs.Name("self_link"))
}

// IsBuiltIn reports whether a type of resource is the language's own, so that
// its schema does not vary with a provider's version.
func IsBuiltIn(typ string) bool { return typ == "terraform_data" }

// Echoed returns the argument whose value an attribute has once it is applied.
// Until then, any change to the resource leaves the attribute unknown.
func Echoed(resource addrs.Object, attribute addrs.Step) (argument string, ok bool) {
	return "input", resource.Kind == addrs.Resource && IsBuiltIn(resource.Type) && attribute == addrs.Name("output")
}

// An Archive is a type that packs all the files of a directory, whatever they are for.
type Archive struct {
	Excludes string // the argument that lists patterns of files to leave out
}

// Archives holds them by type.
var Archives = map[string]Archive{"archive_file": {Excludes: "excludes"}}

// OpensFiles reports whether a type may open a file that an argument names. The others only keep their arguments.
func OpensFiles(typ string) bool { return !IsBuiltIn(typ) && typ != "null_resource" }

// A Program is a type that runs a command in every plan, which may open any file.
type Program struct {
	Command, Dir string // the arguments that hold its words, and the directory in which it runs
}

// Programs holds them by type.
var Programs = map[string]Program{"external": {Command: "program", Dir: "working_dir"}}

// NamesItsPaths reports whether a type is of a provider that says "file", "path"
// or the like in the name of each argument that it opens.
func NamesItsPaths(typ string) bool {
	provider, _, _ := strings.Cut(typ, "_")
	return slices.Contains([]string{"archive", "aws", "azuread", "azurerm", "cloudinit", "github", "google", "kubernetes", "local"}, provider)
}

var (
	namesGroup = regexp.MustCompile(`security_group|(^|[._])sgs?(_ids?)?$`)
	namesRule  = regexp.MustCompile(`source|allow|ingress|egress|rule`)
)

// JoinsGroup reports whether a module's input, by its name, puts the module's
// resources in a security group, and is not one that lets a group in.
func JoinsGroup(input string) bool {
	return namesGroup.MatchString(input) && !namesRule.MatchString(input)
}
