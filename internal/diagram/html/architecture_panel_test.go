package html_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/plan"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/testutil/browser"
)

func TestArchitectureShowsErrors(t *testing.T) {
	broken := shop + "-- broken.tf --\nresource \"aws_db_instance\" \"orders\" {\n  engine = = 1\n"
	b := openArchitecture(t, architectureOf(t, broken), analyseText(t, broken, globalref.Options{}).Diagnostics()...)
	for range 2 {
		b.expectMention(".caveat strong", "The configuration has errors.")
		b.expectMention(".caveat", "broken.tf:")
		b.expectInSight(".caveat strong")
		b.click(node("aws_sqs_queue.jobs"))
	}
}

const servers = `
-- main.tf --
resource "azurerm_mssql_server" "main" { name = "main" }
resource "azurerm_mssql_database" "orders" {
  name      = "orders"
  server_id = azurerm_mssql_server.main.id
}
resource "aws_sqs_queue" "kept" {
  count         = 45
  delay_seconds = 1
}
resource "aws_s3_bucket" "files" { bucket = "files" }
resource "aws_route53_zone" "main" { name = "example.com" }
resource "aws_route53_record" "www" {
  count   = 45
  zone_id = aws_route53_zone.main.id
}
`

func TestArchitectureListsChangedResourcesGravestFirst(t *testing.T) {
	head := strings.NewReplacer(
		`"azurerm_mssql_database" "orders" {`, `"azurerm_mssql_database" "orders" {`+"\n  count = 0",
		"delay_seconds = 1", "delay_seconds = 2", `bucket = "files"`, `bucket = "other"`, "count   = 45", "count = 1",
	).Replace(servers) + `resource "aws_sns_topic" "new" {}`
	p := plan.New(planInput(t, servers), planInput(t, head))
	b := openArchitecture(t, architecture.Compare(architecture.DifferenceOf(p), architecture.View{Base: "origin/main"}))
	b.expectTexts("#changed h2", "Changed since origin/main")
	b.expectInSight("#changed h2")
	b.expectTexts("#changed summary", "Destroyed45", "Replaced1", "Created1", "Updated45")
	b.expectMention("#changed details:first-of-type", "azurerm_mssql_database.orders")
	b.expectTexts("#changed .more", "5 more")
	colours := call[[]string](b, `() => [...document.querySelectorAll("#changed summary")].map(e => getComputedStyle(e).color)`)
	if distinct := slices.Compact(slices.Sorted(slices.Values(colours))); len(distinct) != 4 {
		t.Errorf("the colours are %q", colours)
	}

	b.click(link("azurerm_mssql_database.orders"))
	b.expectMention("#panel li:first-child", "azurerm_mssql_database.orders"+"destroyed")
	b.click(node("aws_route53_zone.main"))
	b.expectTexts("#panel details:first-of-type li:first-child .tag", "destroyed")
	b.press("/delete orders")
	b.expectTexts("#matches code", "azurerm_mssql_database.orders")
}

const network = `
-- main.tf --
module "net" {
  source   = "./net"
  for_each = toset(["eu"])
}
resource "aws_sqs_queue" "jobs" { name = "shop-backlog" }
resource "aws_cloudfront_distribution" "aggregate" {}
-- net/main.tf --
resource "aws_vpc" "this" { cidr_block = "10.0.0.0/16" }
resource "aws_internet_gateway" "this" { vpc_id = aws_vpc.this.id }
resource "aws_vpc_endpoint" "s3" {
  vpc_id          = aws_vpc.this.id
  route_table_ids = [aws_route_table.public.id, aws_route_table.private.id]
}
resource "aws_subnet" "public" {
  vpc_id     = aws_vpc.this.id
  cidr_block = "10.0.100.0/24"
}
resource "aws_subnet" "private" {
  count      = 3
  vpc_id     = aws_vpc.this.id
  cidr_block = "10.0.${count.index}.0/24"
}
resource "aws_route_table" "public" {
  vpc_id = aws_vpc.this.id
  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.this.id
  }
}
resource "aws_route_table" "private" { vpc_id = aws_vpc.this.id }
resource "aws_route_table_association" "public" {
  subnet_id      = aws_subnet.public.id
  route_table_id = aws_route_table.public.id
}
resource "aws_route_table_association" "private" {
  count          = 3
  subnet_id      = aws_subnet.private[count.index].id
  route_table_id = aws_route_table.private.id
}
resource "aws_instance" "legacy" { subnet_id = "subnet-0123456789abcdef0" }
`

const inNet = `module.net["eu"].`

func TestArchitectureLegendStaysAndExplainsSubnets(t *testing.T) {
	b := openArchitecture(t, architectureOf(t, network))
	for _, meaning := range []string{"public subnet", "subnet with no route out", "defined elsewhere", "route"} {
		b.expectMention("#legend li:has(svg)", meaning)
	}
	b.expectSet("the fill of the public subnet", b.values(node(inNet+"aws_subnet.public")+" > rect:first-of-type", "fill"),
		call[[]string](b, `() => [...document.querySelectorAll("#legend li")].filter(e => e.textContent === "public subnet").map(e => e.querySelector("path").getAttribute("fill"))`))
	b.expectLegible("#legend li")
	before := b.bounds("#legend li")
	b.Drag(browser.Point{X: 600, Y: 400}, browser.Point{X: 100, Y: 100})
	b.press("--")
	if after := b.bounds("#legend li"); after != before {
		t.Errorf("the legend moved from %v to %v", before, after)
	}
}

func TestArchitectureListsTheRouteOfEverySubnetInEach(t *testing.T) {
	b := openArchitecture(t, architectureOf(t, network))
	b.expectMention(node(inNet+"aws_vpc_endpoint.s3"), "routed from every subnet")
	for _, subnet := range []string{"aws_subnet.public", "aws_subnet.private[0]"} {
		b.search(subnet)
		b.expectMention("#panel li", "to VPC endpoint")
	}
}

func TestArchitectureSearch(t *testing.T) {
	b := openArchitecture(t, architectureOf(t, network))
	for _, c := range []struct{ name, query, want string }{
		{"an instance without its module", "aws_subnet.private[1]", inNet + "aws_subnet.private[1]"},
		{"an instance without its module's key", "module.net.aws_subnet.private[2]", inNet + "aws_subnet.private[2]"},
		{"a name in the cloud", "shop-backlog", "aws_sqs_queue.jobs"},
		{"a range that no label spells", "10.0.1.0/24", inNet + "aws_subnet.private[1]"},
		{"the start of a word, before the middle of another", "gate", inNet + "aws_internet_gateway.this"},
		{"a module", "module.net", "module.net"},
	} {
		t.Log(c.name)
		b.search(c.query)
		b.expectFragment("#show=" + c.want)
	}
	b.expectMention("#panel header", "14 resource instances")
	b.expectShapes(".node.faded[data-address^=aws_sqs]", "aws_sqs_queue.jobs")
}

func TestArchitectureOfSeveralRoots(t *testing.T) {
	root := func(dir, archive string) *system.Root {
		return &system.Root{Name: dir, Evaluator: plan.New(plan.Input{}, planInput(t, archive)).Head}
	}
	b := openArchitecture(t, architecture.New(system.New(root("envs/net", network), root("envs/shop", shop)), architecture.View{}))
	b.click(node("envs/shop:aws_lambda_function.worker"))
	b.expectFragment("#show=envs/shop:aws_lambda_function.worker")
	b.search("aws_subnet.private[1]")
	b.expectTexts("#panel mark", "envs/net:"+inNet+"aws_subnet.private[1]")
	b.search("envs/shop")
	b.expectMention("#panel header", "envs/shop:"+"8 resource instances")
	b.load("#show=aws_sqs_queue.jobs")
	b.expectTexts("#panel a[title$=jobs]:not(.label)", "envs/net:aws_sqs_queue.jobs", "envs/shop:aws_sqs_queue.jobs")
}
