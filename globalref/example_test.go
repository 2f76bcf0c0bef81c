package globalref_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/globalref"
)

func exampleAnalyzer() *globalref.Analyzer {
	a, err := globalref.LoadFS(fstest.MapFS{"main.tf": {Data: []byte(`
variable "network" {}

resource "aws_vpc" "main" {
  cidr_block = var.network.cidr
  tags       = var.network.tags
}

resource "aws_subnet" "public" {
  vpc_id = aws_vpc.main.id
}

output "subnet" { value = aws_subnet.public.id }
`)}}, ".", globalref.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return a
}

func ExampleLoad() {
	a, err := globalref.Load("../examples/webapp", globalref.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(a.Diagnostics().HasErrors(), a.Diagnostics().Complete())
	// Output: false true
}

func ExampleAnalyzer_Impact() {
	results, err := exampleAnalyzer().Impact(addrs.MustParse("var.network.cidr"))
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range results {
		fmt.Println(r.Certainty, r.Node, r.Node.Range)
	}
	// Output:
	// possible output.subnet main.tf:13
	// possible aws_subnet.public.vpc_id main.tf:10
	// direct aws_vpc.main.cidr_block main.tf:5
}

func ExampleAnalyzer_Why() {
	route, err := exampleAnalyzer().Why(addrs.MustParse("aws_subnet.public.vpc_id"), addrs.MustParse("var.network.cidr"))
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range route {
		fmt.Println(e.Reader, "->", e.Read, e.Kind)
	}
	// Output:
	// aws_subnet.public.vpc_id -> aws_vpc.main.id value
	// aws_vpc.main.id -> aws_vpc.main computed
	// aws_vpc.main -> aws_vpc.main.cidr_block value
	// aws_vpc.main.cidr_block -> var.network.cidr value
}

func ExampleAnalyzer_MetaReferences() {
	references, err := exampleAnalyzer().MetaReferences(addrs.MustParse("aws_vpc.main.tags.Name"))
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range references {
		fmt.Println(r.Ref, r.Kind, r.Range)
	}
	// Output: var.network.tags.Name value main.tf:6
}

func ExampleAnalyzer_ContributingResources() {
	fmt.Println(exampleAnalyzer().ContributingResources(addrs.MustParse("output.subnet")))
	// Output: [aws_subnet.public aws_vpc.main] <nil>
}

func ExampleAnalyzer_Plan() {
	load := func(zones string) *globalref.Analyzer {
		a, err := globalref.LoadFS(fstest.MapFS{"main.tf": {Data: []byte(`
resource "terraform_data" "zone" {
  for_each = ` + zones + `
  input    = each.value
}`)}}, ".", globalref.Options{})
		if err != nil {
			log.Fatal(err)
		}
		return a
	}
	base, head := load(`{ a = 1, b = 2, c = 3 }`), load(`{ a = 1, b = 5 }`)
	for _, c := range head.Plan(base).Changes {
		fmt.Println(c.Action, c.Address, c.Certain, c.Arguments)
	}
	// Output:
	// update terraform_data.zone["b"] true [.input]
	// delete terraform_data.zone["c"] true []
}

func ExampleAccess() {
	answer, err := globalref.Access(context.Background(), "../examples/shop", "", "aws_db_instance.catalogue", globalref.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range answer.Entries {
		fmt.Println(e.From.Root, e.From.Name, e.Allows, "by", e.Via[0].Name)
	}
	// Output: web aws_ecs_service.storefront [tcp/5432] by aws_vpc_security_group_ingress_rule.database
}
