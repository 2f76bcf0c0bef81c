package terragrunt

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/config"
)

// A declarer makes the objects that stand for a unit's files in its module.
type declarer struct {
	*Unit
	workDir string // from which the module's file functions start
	names   map[*file]string
	keysOf  func(*hclsyntax.ObjectConsExpr) objectKeys
}

// nameOf returns the name of a file's object. One that is both included and
// read has two, as its functions give each other results.
func (d *declarer) nameOf(f *file) string {
	if d.names[f] == "" {
		name := config.Rel(d.Dir, f.stored)
		before := d.files[:max(slices.Index(d.files, f), 0)]
		if twins := slices.DeleteFunc(slices.Clone(before), func(g *file) bool { return g.stored != f.stored }); len(twins) > 0 {
			name = fmt.Sprintf("%s (%d)", name, len(twins)+1)
		}
		d.names[f] = name
	}
	return d.names[f]
}

// objects returns one for each file, which includes those that it meets on the way.
func (d *declarer) objects() (objects []*config.Object) {
	for i := 0; i < len(d.files); i++ {
		f := d.files[i]
		at := config.StartOf(f.stored)
		value := d.object(f, f.body, at)
		if f != d.main && f.includer != d.main {
			d.addOutputs(f, value)
		}
		objects = append(objects, &config.Object{Name: config.Name{Kind: addrs.File, Name: d.nameOf(f)}, Range: at, Value: value})
	}
	return objects
}

// generatedObjects returns one for each generated data file, which reads its block.
func (d *declarer) generatedObjects(files map[string]workFile, taken []*config.Object) (objects []*config.Object) {
	for _, inWorkDir := range slices.Sorted(maps.Keys(files)) {
		b := files[inWorkDir].by
		name := config.Name{Kind: addrs.File, Name: config.Rel(d.Dir, path.Join(d.workDir, inWorkDir))}
		isData := b.Block != nil && !isRootFile(inWorkDir) && !config.IsConfigFile(path.Base(inWorkDir))
		if isData && !slices.ContainsFunc(taken, func(o *config.Object) bool { return o.Name == name }) {
			block := d.fileReference(b.in, b.Range, addrs.Name(b.Type), addrs.Name(label(b.Block)))
			objects = append(objects, &config.Object{Name: name, Range: config.StartOf(path.Join(d.workDir, inWorkDir)), Value: call("generate", b.Range, block)})
		}
	}
	return objects
}

// object respells a body as an object, with each block under its type and its label.
func (d *declarer) object(f *file, body config.Body, at hcl.Range) *hclsyntax.ObjectConsExpr {
	object := &hclsyntax.ObjectConsExpr{SrcRange: at}
	for _, a := range body.Attrs {
		add(object, a.Name, a.Range, d.respell(f, a.Expr))
	}
	for _, b := range body.Blocks {
		into := member(object, b.Type, b.Range)
		for _, name := range b.Labels {
			into = member(into, name, b.Range)
		}
		into.Items = append(into.Items, d.object(cmp.Or(f.inner[b], f), b.Body, b.Range).Items...)
	}
	return object
}

// addOutputs lets the readers of a file reach the outputs of its dependencies.
func (d *declarer) addOutputs(f *file, value *hclsyntax.ObjectConsExpr) {
	for _, dep := range f.top().dependencies() {
		at := dep.targets[0].Range
		block := member(member(value, "dependency", at), dep.label, at)
		add(block, "outputs", at, d.dependency(dep, at, hcl.Traversal{hcl.TraverseAttr{Name: "outputs", SrcRange: at}}))
	}
}

func add(object *hclsyntax.ObjectConsExpr, name string, at hcl.Range, value config.Expr) {
	object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: literal(cty.StringVal(name), at), ValueExpr: value})
}

// member returns the object under a name, which it adds where there is none.
func member(object *hclsyntax.ObjectConsExpr, name string, at hcl.Range) *hclsyntax.ObjectConsExpr {
	if item := config.Member(object, name); item != nil {
		if inner, ok := item.ValueExpr.(*hclsyntax.ObjectConsExpr); ok {
			return inner
		}
	}
	inner := &hclsyntax.ObjectConsExpr{SrcRange: at}
	add(object, name, at, inner)
	return inner
}

// dataSources returns a file that declares one for each dependency.
func (d *declarer) dataSources() config.File {
	var body config.Body
	for _, dep := range d.sources {
		if dep.Source.Name == "" {
			continue
		}
		// An argument named as a path would count as one that a provider opens.
		argument := &config.Attr{Name: "unit", Expr: literal(dep.path(), dep.Range), Range: dep.Range}
		body.Blocks = append(body.Blocks, &config.Block{
			Type: "data", Labels: []string{config.DependencyType, dep.Source.Name}, Range: dep.Range, Body: config.Body{Attrs: []*config.Attr{argument}},
		})
	}
	return config.File{Name: "dependencies.tf", Body: body}
}

// inputOf returns what a variable reads among the inputs, or nil.
func (d *declarer) inputOf(variable *config.Object) config.Expr {
	var candidates []config.Expr
	hidden := false // by a later file, unless the merge is deep
	for _, in := range slices.Backward(d.main.merged()) {
		a := in.body.Attr("inputs")
		if a == nil || hidden && in.strategy != deep {
			continue
		}
		at := a.Range
		if object, ok := config.Unwrap(a.Expr).(*hclsyntax.ObjectConsExpr); ok {
			keys := d.keysOf(object)
			if written, isSet := keys.ranges[variable.Name.Name]; isSet {
				at = written
				hidden = true
			} else if !keys.anyComputed {
				continue
			}
		}
		input := d.fileReference(in.file, at, addrs.Name("inputs"), addrs.Name(variable.Name.Name))
		if in.strategy == deep && len(candidates) > 0 {
			// Lists are joined, so the tracer must take either side whole.
			candidates = []config.Expr{call("deep_merge", at, append(candidates, input)...)}
		} else {
			candidates = append(candidates, input)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	return oneOf(candidates[0].Range(), candidates)
}

// objectKeys is what each of hundreds of variables asks of the inputs.
type objectKeys struct {
	ranges      map[string]hcl.Range // of the last item with each literal key
	anyComputed bool
}

func keysOf(object *hclsyntax.ObjectConsExpr) objectKeys {
	keys := objectKeys{ranges: map[string]hcl.Range{}, anyComputed: slices.ContainsFunc(object.Items, hasComputedKey)}
	for _, item := range object.Items {
		if name, ok := config.String(item.KeyExpr); ok {
			keys.ranges[name] = itemRange(item)
		}
	}
	return keys
}

func hasComputedKey(item hclsyntax.ObjectConsItem) bool {
	_, literal := config.Literal(item.KeyExpr)
	return !literal
}
