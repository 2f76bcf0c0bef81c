package html_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/graph"
	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/diagram/html"
	"github.com/refgraph/refgraph/internal/diagram/layout"
	"github.com/refgraph/refgraph/internal/diagram/svg"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/testutil"
	"github.com/refgraph/refgraph/internal/testutil/browser"
)

const shop = `
-- main.tf --
resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
resource "aws_subnet" "app" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.1.0/24"
}
resource "aws_instance" "web" {
  count         = 2
  subnet_id     = aws_subnet.app.id
  instance_type = "t3.micro"
}
resource "aws_sqs_queue" "jobs" { name = "jobs" }
resource "aws_lambda_function" "worker" {
  environment { variables = { QUEUE = aws_sqs_queue.jobs.arn } }
}
resource "aws_s3_bucket" "files" { bucket = "files" }
resource "aws_s3_bucket_versioning" "files" { bucket = aws_s3_bucket.files.id }
`

func planInput(t *testing.T, archive string) plan.Input {
	t.Helper()
	root, err := analysis.Load(config.NewLoader(config.Source{FS: testutil.FS(archive)}, nil), ".", analysis.Options{Boundary: "."})
	if err != nil {
		t.Fatal(err)
	}
	return plan.Input{Tree: root.Config.Root, Values: root.Values, Facts: providers.Embedded().For(root.Config)}
}

func architectureOf(t *testing.T, archive string) *architecture.Diagram {
	t.Helper()
	return architecture.New(system.Of(plan.New(plan.Input{}, planInput(t, archive)).Head), architecture.View{Title: "shop"})
}

// node returns the selector of the card or the box with an id.
func node(id string) string { return fmt.Sprintf("#picture [data-address=%q]", id) }

func openArchitecture(t *testing.T, d *architecture.Diagram, diagnostics ...graph.Diagnostic) tab {
	t.Helper()
	d.Bare = true
	s, err := layout.Arrange(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	var page bytes.Buffer
	if err := html.WriteArchitecture(&page, d, svg.Draw(s), diagnostics); err != nil {
		t.Fatal(err)
	}
	return openPage(t, page.Bytes())
}

func TestArchitectureCardListsItsResourcesAndArrows(t *testing.T) {
	b := openArchitecture(t, architectureOf(t, shop))
	b.expectInSight("#canvas")
	b.expectTexts("#trouble:not(:empty)")
	b.expectTexts("#summary", "8 resource instances")
	b.click(node("aws_lambda_function.worker"))
	b.expectFragment("#show=aws_lambda_function.worker")
	b.expectMention("#panel", "aws_lambda_function.worker"+"main.tf:12")
	b.expectMention("#panel .place", "uses")
	b.expectShapes(".node:not(.faded)", "aws_lambda_function.worker", "aws_sqs_queue.jobs")

	b.click(link("aws_sqs_queue.jobs"))
	b.expectShapes(".selected", "aws_sqs_queue.jobs")
	b.travel(-1)
	b.expectShapes(".selected", "aws_lambda_function.worker")

	box := b.bounds(node("aws_vpc.main"))
	b.clickAt(browser.Point{X: box.X + box.Width/2, Y: box.Y + box.Height - 8}, 1)
	b.expectShapes(".selected", "aws_vpc.main")
	b.expectShapes(".node:not(.faded)", "aws_instance.web[0]")
	b.press(browser.Escape)
	b.expectShapes(".faded")
}

func TestArchitectureFindsTheNodeOfAResource(t *testing.T) {
	d := architectureOf(t, shop)
	b := openArchitecture(t, d)
	b.search("VERSIONING")
	b.expectShapes(".selected", "aws_s3_bucket.files")
	b.expectTexts("#panel mark", "aws_s3_bucket_versioning.files")
	b.search("t3.micro")
	b.expectShapes(".selected", "aws_instance.web[0]")
	b.press("g" + browser.Enter)
	b.expectShapes(":focus", "aws_instance.web[0]")
	b.expectAccessible("button: " + d.Nodes[0].Label())

	b.resize(320, 568)
	b.load("#show=aws_instance.web")
	b.expectTexts("#panel mark", "aws_instance.web[0]", "aws_instance.web[1]")
	b.expectInSight("#panel h2")
	b.expectInSight(node("aws_instance.web[0]"))
	b.load("#show=aws_instance.gone")
	b.expectMention(`#panel [role="alert"]`, "is not in this picture")
}

func TestArchitectureKeepsNamesAsTextAndSecretsOut(t *testing.T) {
	const key = `</script></svg><img src=x>{{data}}`
	b := openArchitecture(t, architectureOf(t, `
-- main.tf --
variable "size" {
  default   = "SECRET"
  sensitive = true
}
resource "aws_instance" "web" {
  for_each      = toset(["`+key+`"])
  instance_type = var.size
}
`))
	b.click("#picture .node")
	b.expectTexts("#panel code", `aws_instance.web["`+key+`"]`)
	b.expectTexts("img")
	page := call[string](b, `() => document.documentElement.outerHTML`)
	if strings.Contains(page+string(unpack(t, page)), "SECRET") {
		t.Error("the page holds a sensitive value")
	}
}

func TestArchitectureOfNothing(t *testing.T) {
	b := openArchitecture(t, architectureOf(t, "-- main.tf --\nlocals {}\n"))
	b.expectTexts("#summary", "0 resource instances")
	b.press("g]0/a")
	b.expectTexts("#tally", "Nothing matches.")
}
