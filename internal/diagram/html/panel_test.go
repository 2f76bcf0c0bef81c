package html_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/export"
	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/internal/testutil/browser"
)

func TestReachesSaysWhereHowManyAndWhatIsReplaced(t *testing.T) {
	b := openSite(t)
	b.click(link("var.net"))
	b.expectTexts(".replaced li", "aws_route.zone×?main.tf:58")
	b.expectInSight(".replaced li")
	b.expectMention(`[data-certainty="direct"]`, "aws_vpc.main"+"cidr_block"+"main.tf:29")

	b.load("#impact=module.app.var.settings")
	b.expectMention(`[data-certainty="direct"]`, "module.app.aws_instance.web×4"+"ami"+"app/main.tf:5")
	b.expectTexts(".replaced")
}

func TestReadsShowsWhatDecidesAndStaysOnItsTab(t *testing.T) {
	b := open(t, analyseText(t, `
-- main.tf --
variable "stage" {}
locals { name = "shop-${var.stage}" }
module "m" {
  source = "./m"
  name   = local.name
  size   = 3
}
-- m/main.tf --
variable "name" {}
variable "size" {}
locals { label = "${var.name}-${var.size}" }
resource "a" "b" { name = local.label }
`, globalref.Options{}).Graph(), export.View{})
	b.load("#deps=module.m.a.b.name")
	b.expectTexts("details[open] .result", "var.stage", "local.name", "module.m.var.size")
	b.expectInSight(link("local.name"))
	b.click(link("local.name"))
	b.expectFragment("#deps=local.name")
	b.expectTexts(`#panel [aria-current="true"]`, "Reads")
	b.press("i")
	b.click(link("module.m.a.b.name"))
	b.expectFragment("#impact=module.m.a.b.name")
}

func TestBackFindsThePanelAsItWas(t *testing.T) {
	var archive strings.Builder
	archive.WriteString("-- main.tf --\nvariable \"in\" {}\nresource \"a\" \"b\" { x = local.l0 }\n")
	for i := range 90 {
		fmt.Fprintf(&archive, "locals { l%d = var.in }\n", i)
	}
	b := open(t, analyseText(t, archive.String(), globalref.Options{}).Graph(), export.View{})
	b.click(link("var.in"))
	b.click("#panel details:not([open]) summary")
	b.click("#panel .more")
	far := link("local.l80")
	call[any](b, `s => document.querySelector(s).scrollIntoView({block: "center"})`, far)
	before := b.bounds(far)
	b.click(far)
	b.expectInSight("#panel h2")
	b.travel(-1)
	b.expectNear("the place of the link", b.bounds(far).Y, before.Y)
	b.expectTexts(":focus", "local.l80")

	b.search("var.in")
	b.expectInSight("#panel h2")
}

func TestAnswerNamesTheUnresolvedModule(t *testing.T) {
	b := open(t, analyse(t, "remote", globalref.Options{}).Graph(), export.View{})
	b.click(link("var.name"))
	b.expectMention(".caveat", "module.remote is not installed (main.tf:5)")
	b.expectMention(".caveat code", "tofu get")
	b.expectInSight(".caveat")
}

func TestTitleNamesTheSelection(t *testing.T) {
	b := openSite(t)
	b.click(link("var.net"))
	b.expectTexts("head title", "var.net · Reaches · site · refgraph")
	b.press(browser.Escape)
	b.expectTexts("head title", "site · refgraph")
}

func TestAltKeysAreLeftToTheBrowser(t *testing.T) {
	b := openSite(t)
	b.click(link("var.net"))
	// A real Alt+D would move the focus out of the page, for the tests that follow too.
	const press = `key => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, altKey: true, bubbles: true, cancelable: true}))`
	for key, want := range map[string]bool{"d": true, "ArrowLeft": true, "0": true, "[": false} {
		if got := call[bool](b, press, key); got != want {
			t.Errorf("Alt+%s is left to the browser: got %v, want %v", key, got, want)
		}
	}
	b.wait()
	b.expectFragment("#impact=var.net")
}

func TestRolesAndNames(t *testing.T) {
	b := openSite(t)
	b.expectAccessible("heading: site", "combobox: Search addresses", "complementary: Selection", "link: var.net",
		"button: Fold all", "button: Zoom in", "button: Zoom out", "button: Fit", "button: Keys and licences",
		"group: Diagram. Move with the arrow keys.", "button: aws_vpc.main", "button: module.app")
	b.click(link("var.net"))
	b.expectAccessible("heading: var.net", "navigation: Question", "link: Reaches", "link: Clear the selection",
		"button: aws_vpc.main, direct result", "button: aws_s3_bucket.logs, ordering result")
	b.press("/aws_eip")
	b.expectAccessible("listbox: Matches", "option: aws_eip.off resource, no instance")
	b.press(browser.Escape + "?")
	b.expectAccessible("dialog: Keys", "button: Close")
}

// expectAccessible checks that the accessibility tree has one of each "role: name".
func (b tab) expectAccessible(nodes ...string) {
	b.t.Helper()
	for _, node := range nodes {
		role, name, _ := strings.Cut(node, ": ")
		if got := b.Count(role, name); got != 1 {
			b.t.Errorf("the accessibility tree has %d of %s, want 1", got, node)
		}
	}
}

func TestIncompleteAnswerLeadsWithTheModuleThatItMeets(t *testing.T) {
	var archive strings.Builder
	archive.WriteString("-- main.tf --\n")
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		fmt.Fprintf(&archive, "variable %[1]q {}\nmodule %[1]q {\n  source = \"example/remote/aws\"\n  in = var.%[1]s\n}\nresource \"x\" %[1]q { in = module.%[1]s.out }\n", name)
	}
	b := open(t, analyseText(t, archive.String(), globalref.Options{}).Graph(), export.View{})
	for _, fragment := range []string{"#impact=var.d", "#deps=x.d.in", "#show=x.d", "#show=module.d"} {
		b.load(fragment)
		b.expectTexts(".caveat li li:nth-child(-n+2)", "module.d is not installed (main.tf:21), and this answer meets it.", "module.a is not installed (main.tf:3).")
	}
	b.load("#deps=var.d")
	b.expectTexts("details.caveat:not([open]) > summary", "Answers are incomplete.")
}

const repeatedModule = `
-- main.tf --
variable "zones" { default = { a = 1 } }
locals { zones = var.zones }
module "net" {
  source   = "./net"
  for_each = local.zones
  name     = each.key
}
-- net/main.tf --
variable "name" {}
resource "aws_subnet" "private" {
  count = 2
  name  = var.name
}
resource "aws_vpc" "this" {}
`

func TestArgumentsLeadOnToWhatIsRead(t *testing.T) {
	b := open(t, analyseText(t, repeatedModule, globalref.Options{}).Graph(), export.View{})
	b.load("#show=module.net.aws_vpc.this")
	b.expectTexts(".argument", "# (its instances)"+"module.net.# (its instances)"+"instances")

	b.load("#show=module.net.aws_subnet.private")
	b.click(link("module.net.var.name"))
	b.expectFragment("#deps=module.net.var.name")
	b.expectMention(`[data-certainty="direct"]`, "var.zones")
	b.press("a")
	b.expectTexts(".argument", "var.name"+"module.net.# (its instances)")
}

func TestSearchFindsAnInstanceWithoutItsModule(t *testing.T) {
	b := open(t, analyseText(t, repeatedModule, globalref.Options{}).Graph(), export.View{})
	b.search("aws_subnet.private[0]")
	b.expectShapes(".selected", "module.net.aws_subnet.private")
	b.search(`module.net["a"]`)
	b.expectShapes(".selected", "module.net")
}
