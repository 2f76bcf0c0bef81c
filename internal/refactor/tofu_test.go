package refactor_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"pgregory.net/rapid"

	"github.com/refgraph/refgraph/internal/testutil"
)

// A generated is a root module, with what can be moved in it.
type generated struct {
	t       *rapid.T
	text    string
	reads   []string // expressions that give a string
	blocks  []string // the resources and calls
	objects []string // those, and the locals
}

func (g *generated) pick(label string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(g.t, label)
}

func (g *generated) value() string {
	shape := g.pick("shape", `%s`, `"a-${%s}"`, "<<-EOT\n  x ${%s}\nEOT", `join("-", [for s in [1, 2] : %s])`, `try(%s, "")`)
	return fmt.Sprintf(shape, g.pick("read", g.reads...))
}

// add declares a resource or a call, which reads what came before.
func (g *generated) add(header, address, lines, attribute string) {
	switch g.pick("expansion", "", "count", "for_each") {
	case "count":
		lines += "count = 2\n"
		g.reads = append(g.reads, address+"[1]."+attribute, `join(",", `+address+"[*]."+attribute+")", address+"[length(var.zones) - 1]."+attribute)
	case "for_each":
		lines += "for_each = var.zones\n"
		g.reads = append(g.reads, address+`["a"].`+attribute, `join(",", [for v in `+address+" : v."+attribute+"])")
	default:
		g.reads = append(g.reads, address+"."+attribute)
	}
	if len(g.blocks) > 0 && rapid.Bool().Draw(g.t, "ordered") {
		lines += "depends_on = [" + g.pick("after", g.blocks...) + "]\n"
	}
	g.text += "\n# " + address + "\n" + header + " {\n" + lines + "}\n"
	g.blocks = append(g.blocks, address)
	g.objects = append(g.objects, address)
}

func generate(t *rapid.T) *generated {
	g := &generated{t: t, reads: []string{"var.name", "var.secret", "path.module", `file("${path.module}/note.txt")`}}
	for i := range 6 {
		switch name := fmt.Sprint("n", i); g.pick("kind", "resource", "resource", "resource", "module", "local") {
		case "resource":
			g.add(`resource "terraform_data" "`+name+`"`, "terraform_data."+name, "triggers_replace = "+g.value()+"\n", "id")
		case "module":
			g.add(`module "`+name+`"`, "module."+name, "source = \"./leaf\"\ntext = "+g.value()+"\n", "id")
		default:
			g.text += "\nlocals {\n" + name + " = " + g.value() + "\n}\n"
			g.reads = append(g.reads, "local."+name)
			g.objects = append(g.objects, "local."+name)
		}
	}
	g.text += "\nresource \"terraform_data\" \"last\" {\ntriggers_replace = [\n" + strings.Join(g.reads, ",\n") + "\n]\n}\n"
	return g
}

const aroundGenerated = `-- variables.tf --
variable "name" { type = string }
variable "zones" { type = set(string) }
variable "secret" {
  default   = "s"
  sensitive = true
}
module "always" {
  source = "./leaf"
  text   = var.name
}
-- terraform.tfvars --
name  = "shop"
zones = ["a", "b"]
-- note.txt --
note
-- leaf/main.tf --
variable "text" {}
resource "terraform_data" "inner" { triggers_replace = [var.text, path.module] }
output "id" { value = terraform_data.inner.id }
`

// randomMoves returns the arguments of three: a rename, and a move into a new and then an existing module.
func (g *generated) randomMoves() (moves [][]string) {
	objects := rapid.Permutation(g.objects).Draw(g.t, "order")
	others := []string{"var.name", "var.zones", "module.always.var.text", "module.always.output.id", "module.always.terraform_data.inner"}
	old := g.pick("renamed", append(others, objects...)...)
	if i := slices.Index(objects, old); i >= 0 {
		objects[i] += "_new"
	}
	first := rapid.IntRange(1, 3).Draw(g.t, "moved")
	return [][]string{
		{old, old + "_new"},
		slices.Concat(objects[:first], []string{"module.part", "--source", "./modules/part"}),
		{objects[first], "module.part"},
	}
}

// The moves pile up with no apply between them, so their blocks must also chain.
func TestTofuPlansOnlyMoves(t *testing.T) {
	testutil.Program(t, "tofu")
	var done, moved int
	testutil.Property(t, 8, func(rt *rapid.T) {
		g := generate(rt)
		top := repository(t, "-- main.tf --\n"+string(hclwrite.Format([]byte(g.text)))+aroundGenerated)
		testutil.Tofu(t, top, "get")
		testutil.Tofu(t, top, "apply", "-auto-approve")
		var log string
		for _, args := range g.randomMoves() {
			transcript, written := move(t, top, args...)
			log += "$ mv " + strings.Join(args, " ") + "\n" + transcript
			// What comes before a whole module cannot go into it.
			if !written && !strings.Contains(transcript, "which would be in it") && !strings.Contains(transcript, "Cycle") {
				rt.Fatalf("refused:\n%s\n%s", g.text, log)
			} else if written {
				done++
			}
		}
		saved := filepath.Join(t.TempDir(), "plan")
		for _, args := range [][]string{{"fmt", "-check", "-recursive", "-diff"}, {"get"}, {"plan", "-out=" + saved}} {
			if out, err := testutil.TofuCommand(t, top, args...).CombinedOutput(); err != nil {
				rt.Fatalf("tofu %s: %s\n%s\n%s", args[0], out, g.text, log)
			}
		}
		var plan tfjson.Plan
		if err := json.Unmarshal(testutil.Tofu(t, top, "show", "-json", saved), &plan); err != nil {
			t.Fatal(err)
		}
		for _, c := range plan.ResourceChanges {
			if !c.Change.Actions.NoOp() {
				rt.Fatalf("tofu plans %s for %s:\n%s\n%s", c.Change.Actions, c.Address, g.text, log)
			}
			if c.PreviousAddress != "" {
				moved++
			}
		}
	})
	t.Logf("%d refactorings moved %d instances", done, moved)
	if moved == 0 {
		t.Error("nothing moved")
	}
}
