// Package synthetic generates configurations of any size, for benchmarks.
package synthetic

import (
	"fmt"
	"strings"
	"testing/fstest"
)

// Chains holds the kinds of link that [Chain] knows.
var Chains = []string{"locals", "resources", "modules"}

// Chain returns a root module in which var.v passes through n links of one
// kind, and then decides a count, so that both tracing and evaluation go the whole way.
func Chain(kind string, n int) fstest.MapFS {
	var main strings.Builder
	main.WriteString("variable \"v\" { default = 1 }\n")
	last := "var.v"
	for i := range n {
		switch kind {
		case "locals":
			fmt.Fprintf(&main, "locals { l%d = %s }\n", i, last)
			last = fmt.Sprintf("local.l%d", i)
		case "resources":
			fmt.Fprintf(&main, "resource \"terraform_data\" \"r%d\" { input = %s }\n", i, last)
			last = fmt.Sprintf("terraform_data.r%d.input", i)
		case "modules":
			fmt.Fprintf(&main, "module \"m%d\" {\n  source = \"./link\"\n  v      = %s\n}\n", i, last)
			last = fmt.Sprintf("module.m%d.o", i)
		}
	}
	fmt.Fprintf(&main, "resource \"terraform_data\" \"end\" { count = %s }\n", last)
	return fstest.MapFS{
		"main.tf":      {Data: []byte(main.String())},
		"link/main.tf": {Data: []byte("variable \"v\" {}\noutput \"o\" { value = var.v }\n")},
	}
}

// MapReaders holds the ways in which [Map] knows to read: each is an argument
// of the resource whose number it is given.
var MapReaders = map[string]string{
	"whole": `local.m # %d`, "own key": `local.m["k%d"]`, "unknown key": `local.m[var.key] # %d`, "jsonencode": `jsonencode(local.m) # %d`,
}

// Map returns a root module with a map of n keys, whose values start with a text,
// and a third as many resources that read it.
func Map(reader, text string, n int) fstest.MapFS {
	main := []byte("variable \"key\" {}\nlocals {\n  m = {\n")
	for i := range n {
		main = fmt.Appendf(main, "    k%d = \"%s%[1]d\"\n", i, text)
	}
	main = append(main, "  }\n}\n"...)
	for i := range n / 3 {
		main = fmt.Appendf(main, "resource \"terraform_data\" \"r%d\" {\n  input = %s\n}\n", i, fmt.Sprintf(MapReaders[reader], i))
	}
	return fstest.MapFS{"main.tf": {Data: main}}
}

// Counted returns a root module with two blocks of n instances. Each of the second picks
// its own from a splat of the first, all of which are replaced when the text differs.
func Counted(text string, n int) fstest.MapFS {
	const main = `resource "terraform_data" "a" {
  count            = %d
  triggers_replace = %q
}
resource "terraform_data" "b" {
  count = %[1]d
  input = element(terraform_data.a[*].id, count.index)
}
`
	return fstest.MapFS{"main.tf": {Data: fmt.Appendf(nil, main, n, text)}}
}

// Units returns a chain of n Terragrunt units. The first is given a text,
// and each hands on what it is given, inside one more object.
func Units(text string, n int) fstest.MapFS {
	const (
		module = `variable "v" { type = any }
resource "terraform_data" "r" { input = var.v }
output "o" { value = { inner = var.v } }
`
		source = "terraform { source = \"../module\" }\n"
		first  = source + "inputs = { v = { text = %q } }\n"
		later  = source + "dependency \"last\" { config_path = \"../u%d\" }\ninputs = { v = dependency.last.outputs.o }\n"
	)
	files := fstest.MapFS{"module/main.tf": {Data: []byte(module)}, "u0/terragrunt.hcl": {Data: fmt.Appendf(nil, first, text)}}
	for i := 1; i < n; i++ {
		files[fmt.Sprintf("u%d/terragrunt.hcl", i)] = &fstest.MapFile{Data: fmt.Appendf(nil, later, i-1)}
	}
	return files
}
