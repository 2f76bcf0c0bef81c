package export_test

import (
	"log"
	"os"
	"testing/fstest"

	"github.com/refgraph/refgraph/export"
	"github.com/refgraph/refgraph/globalref"
	"github.com/refgraph/refgraph/graph"
)

func networkGraph() *graph.Graph {
	analyzer, err := globalref.LoadFS(fstest.MapFS{"main.tf": {Data: []byte(`
resource "aws_vpc" "main" {}

resource "aws_subnet" "public" {
  vpc_id = aws_vpc.main.id
}`)}}, ".", globalref.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return analyzer.Graph()
}

func ExampleMermaid() {
	if err := export.Mermaid(os.Stdout, networkGraph(), export.View{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// flowchart RL
	//   %%{init: {"flowchart": {"wrappingWidth": 400, "rankSpacing": 80, "padding": 8}}}%%
	//   n0("<b>aws_subnet</b><br>public")
	//   n1("<b>aws_vpc</b><br>main")
	//   n0 --> n1
	//   caption["2 resources<br>Arrow#58; reads."]
	//   style caption fill:none,stroke:none,text-align:left,font-size:14px
	//   classDef c0 fill:#FDEBC4,stroke:#C98A14,color:#1F2933
	//   class n0,n1 c0
}

func ExampleJSON() {
	if err := export.JSON(os.Stdout, networkGraph().At(graph.ResourceLevel)); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"format_version": 1, "complete": true, "level": "resource",
	// "diagnostics":[],
	// "nodes":[
	// {"id":"aws_subnet.public","kind":"resource","object":"aws_subnet.public","module":"","instances":1,"range":{"file":"main.tf","line":4,"column":1,"end_line":4,"end_column":31}},
	// {"id":"aws_vpc.main","kind":"resource","object":"aws_vpc.main","module":"","instances":1,"range":{"file":"main.tf","line":2,"column":1,"end_line":2,"end_column":26}}],
	// "edges":[
	// {"from":"aws_subnet.public","to":"aws_vpc.main","kind":"value","range":{"file":"main.tf","line":5,"column":12,"end_line":5,"end_column":27}}]}
}
