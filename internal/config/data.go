package config

import (
	"bytes"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"go.yaml.in/yaml/v3"
)

// maxOutlined is the size of the largest data file whose keys are told apart.
const maxOutlined = 2 << 20

// Outline returns the keys and elements of a JSON or YAML file, with their
// places. It is for comparing: a YAML leaf is its tag and text, and an alias is
// a leaf. It is nil for a file of another name, or one that does not parse.
func Outline(data []byte, name string) Expr {
	if len(data) > maxOutlined {
		return nil
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".json":
		return outlineJSON(Text(data), name)
	case ".yaml", ".yml":
		return outlineYAML(data, name)
	}
	return nil
}

func outlineJSON(src []byte, name string) Expr {
	if checkJSONNesting(src, name) != nil {
		return nil
	}
	root, diags := json.ParseExpression(src, name)
	if diags.HasErrors() {
		return nil
	}
	return (&file{name: name}).jsonExpr(root, asLiteral)
}

// outlineYAML takes a file of several documents as a list of them.
func outlineYAML(data []byte, name string) Expr {
	documents := &hclsyntax.TupleConsExpr{SrcRange: StartOf(name)}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && len(documents.Exprs) == 1:
			return documents.Exprs[0]
		case errors.Is(err, io.EOF):
			return documents
		case err != nil || len(document.Content) != 1:
			return nil
		}
		documents.Exprs = append(documents.Exprs, yamlExpr(document.Content[0], name))
	}
}

func yamlExpr(n *yaml.Node, name string) Expr {
	at := yamlRange(n, name)
	switch n.Kind {
	case yaml.MappingNode:
		object := &hclsyntax.ObjectConsExpr{SrcRange: at}
		for i := 0; i+1 < len(n.Content); i += 2 {
			key := &hclsyntax.LiteralValueExpr{Val: cty.StringVal(n.Content[i].Value), SrcRange: yamlRange(n.Content[i], name)}
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: yamlExpr(n.Content[i+1], name)})
		}
		return object
	case yaml.SequenceNode:
		tuple := &hclsyntax.TupleConsExpr{SrcRange: at}
		for _, element := range n.Content {
			tuple.Exprs = append(tuple.Exprs, yamlExpr(element, name))
		}
		return tuple
	}
	return &hclsyntax.LiteralValueExpr{Val: cty.StringVal(n.Tag + " " + n.Value), SrcRange: at}
}

// yamlRange returns where a node starts, since the parser does not say where it ends.
func yamlRange(n *yaml.Node, name string) hcl.Range {
	start := hcl.Pos{Line: n.Line, Column: n.Column}
	return hcl.Range{Filename: name, Start: start, End: start}
}
