package graph_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/graph"
)

const network = `
variable "network" {}

resource "aws_vpc" "main" {
  cidr_block = var.network.cidr
  tags       = var.network.tags
}

resource "aws_subnet" "public" {
  vpc_id = aws_vpc.main.id
}`

// graphOf returns the graph of a root module with one file.
func graphOf(source string) *graph.Graph {
	analyzer, err := globalref.LoadFS(fstest.MapFS{"main.tf": {Data: []byte(source)}}, ".", globalref.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return analyzer.Graph()
}

func ExampleGraph_Impact() {
	g := graphOf(network)
	for _, result := range g.Impact(g.Find(addrs.MustParse("var.network.cidr"))...) {
		fmt.Println(result.Certainty, result.Node, result.Node.Range)
	}
	// Output:
	// possible aws_subnet.public.vpc_id main.tf:10
	// direct aws_vpc.main.cidr_block main.tf:5
}

func ExampleGraph_At() {
	for _, edge := range graphOf(network).At(graph.ResourceLevel).AllEdges() {
		fmt.Println(edge.Reader, "reads", edge.Read)
	}
	// Output: aws_subnet.public reads aws_vpc.main
}

func ExampleGraph_Cycles() {
	g := graphOf(`
locals {
  name = "${local.tags.Team}-web"
  tags = { Team = "shop", Name = local.name }
}`)
	for _, cycle := range g.Cycles() {
		for _, edge := range cycle {
			fmt.Println(edge.Reader.Object.Addr, "reads", edge.Read.Object.Addr, "at", edge.Range)
		}
	}
	// Output:
	// local.name reads local.tags at main.tf:3
	// local.tags reads local.name at main.tf:4
}
