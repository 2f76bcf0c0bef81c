package tables_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/diagram/architecture"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/system/tables"
	"github.com/refgraph/refgraph/internal/testutil"
)

// A checker compares one table with its provider's schema.
type checker struct {
	*testing.T
	block func(typ string) *schema.Block
	types []string // nil where the table must name each in full
}

// matching returns the types that a key stands for. Each of its patterns must have one.
func (c checker) matching(key string) (types []string) {
	for pattern := range strings.SplitSeq(key, ", ") {
		found := slices.DeleteFunc(slices.Clone(c.types), func(typ string) bool { return !tables.Matches(pattern, typ) })
		if c.types == nil {
			found = slices.DeleteFunc([]string{pattern, pattern + "_v1", pattern + "_v2"}, func(typ string) bool { return c.block(typ) == nil })
		}
		if len(found) == 0 {
			c.Errorf("the provider has no type %s", pattern)
		}
		types = append(types, found...)
	}
	return types
}

func (c checker) field(typ, argument string) (field *schema.Field) {
	block := c.block(typ)
	for name := range strings.SplitSeq(argument, ".") {
		field = block.Field(name)
		if field == nil {
			return nil
		}
		if field.Block == nil && field.Type.IsMapType() {
			break // the rest is a key
		}
		block = field.Block
	}
	return field
}

// argument requires one of the types to have an argument, and none to keep it secret if it is shown.
func (c checker) argument(entry string, types []string, argument string, shown bool) {
	found := false
	for _, typ := range types {
		if field := c.field(typ, argument); field != nil {
			found = true
			if !shown {
				return
			}
			if field.Sensitive {
				c.Errorf("%s: shows %s.%s, which is sensitive", entry, typ, argument)
			}
		}
	}
	if !found {
		c.Errorf("%s: no argument %s", entry, argument)
	}
}

// path checks each step, and returns the types where it may end. A link does not
// say to which type it leads, so after one any type of the table will do.
func (c checker) path(entry string, types []string, path tables.Path) []string {
	if path == tables.Internet {
		return nil
	}
	for _, step := range path.Steps() {
		if step.Reader != "" {
			types = c.matching(step.Reader)
			c.argument(entry, types, step.Argument, false)
			continue
		}
		c.argument(entry, types, step.Argument, false)
		table := tables.For(types[0]).Types()
		keys := slices.Collect(maps.Keys(table))
		if network := tables.NetworkOf(types[0]); network != nil {
			keys = append(keys, network.Parts)
		}
		types = slices.DeleteFunc(strings.Split(strings.Join(keys, ", "), ", "), func(typ string) bool { return strings.Contains(typ, "*") })
	}
	return types
}

func (c checker) claims(table *tables.Table) {
	for typ, argument := range table.NamedBy {
		c.argument(typ, c.matching(typ), argument, false)
	}
	for _, section := range append(slices.Collect(maps.Values(table.Controls)), table.Names, table.Ranges) {
		for key, claim := range section {
			types := c.matching(key)
			for _, argument := range slices.Concat(claim.Key, claim.Or, claim.Within, claim.Addresses, strings.Fields(claim.Inline), slices.Collect(maps.Keys(claim.When))) {
				for _, typ := range types {
					c.argument(typ, []string{typ}, argument, false)
				}
			}
			for _, argument := range claim.AllBut {
				c.argument(key, types, argument, false)
			}
			for _, scope := range claim.In {
				if table.Scopes[scope] == nil {
					c.Errorf("%s: no scope %s", key, scope)
				}
			}
			if (claim.Key == nil) == (claim.AllBut == nil) {
				c.Errorf("%s needs either key or all_but", key)
			}
		}
	}
}

var placeholder = regexp.MustCompile(`\{(?:([^}]*) )?([^} ]*)\}`)

func (c checker) templates(entry string, types, templates []string) {
	for _, found := range placeholder.FindAllStringSubmatch(strings.Join(templates, ""), -1) {
		c.argument(entry, c.path(entry, types, tables.Path(found[1])), found[2], true)
	}
}

func TestTablesFitTheSchemas(t *testing.T) {
	// Only these providers are installed. The embedded facts stand for the others' schemas.
	drawn := []string{"aws", "azurerm", "google"}
	facts := providers.Embedded().For(nil)
	data := testutil.ProviderSchema(t, drawn...)
	schemas, err := schema.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	var names struct {
		Providers map[string]struct {
			Types    map[string]struct{} `json:"resource_schemas"`
			Provider *tfjson.Schema
		} `json:"provider_schemas"`
	}
	if err := json.Unmarshal(data, &names); err != nil {
		t.Fatal(err)
	}
	for _, prefix := range tables.Providers() {
		t.Run(prefix, func(t *testing.T) {
			source := "hashicorp/" + prefix
			c := checker{T: t, block: func(typ string) *schema.Block { return facts.Resource(source, typ) }}
			if slices.Contains(drawn, prefix) {
				c.block = func(typ string) *schema.Block { return schemas.Block(source, schema.Resource, typ) }
				c.types = slices.Sorted(maps.Keys(names.Providers["registry.terraform.io/"+source].Types))
			}
			table := tables.Of(prefix)
			if own := names.Providers["registry.terraform.io/"+source].Provider; own != nil {
				configuration := checker{T: t, block: func(string) *schema.Block { return schema.NewBlock(own.Block) }}
				for _, argument := range slices.Concat(slices.Collect(maps.Values(table.Scopes))...) {
					configuration.argument("scopes", []string{prefix}, argument, false)
				}
			}
			for _, key := range table.Data {
				c.matching(key)
			}
			for key, arguments := range table.Shows {
				types := c.matching(key)
				for _, argument := range arguments {
					c.argument(key, types, argument, true)
				}
			}
			c.claims(table)
			c.network(tables.NetworkOf(prefix))
			for _, typ := range slices.Concat(slices.Collect(maps.Keys(table.Written)), slices.Collect(maps.Values(table.Modules))) {
				if tables.Of(typ).Lookup(typ) == nil {
					t.Errorf("%s has no entry", typ)
				}
			}
			c.permissions(tables.PermissionsOf(prefix), func(typ string) bool { return schemas.Block(source, schema.Data, typ) != nil })
			for key, entry := range table.Types() {
				if isCard := entry.Is == tables.Card || entry.Is == tables.Cluster || entry.Is == tables.Support && entry.Title != ""; isCard && (entry.Title == "" || architecture.Icon(entry.Icon) == "") {
					t.Errorf("%s lacks a title, or its icon %q does not exist", key, entry.Icon)
				}
				if table.TypedBy != nil {
					continue // no schema lists the kinds
				}
				types := c.matching(key)
				for _, argument := range slices.Concat(entry.Identity, entry.Ignore, entry.Keep, strings.Fields(entry.Selects+" "+entry.Labels+" "+entry.MakesBox), slices.Collect(maps.Keys(entry.Inline))) {
					c.argument(key, types, argument, false)
				}
				for _, path := range slices.Concat(entry.Owner, entry.Members, entry.OwnRoutes) {
					c.path(key, types, path)
				}
				c.templates(key, types, slices.Concat(entry.Values, entry.Listens))
			}
			for _, arrow := range table.Arrows {
				types := c.matching(arrow.On)
				for _, path := range slices.Concat(arrow.From, arrow.To) {
					c.path(arrow.On, types, path)
				}
				for _, argument := range slices.Concat(slices.Collect(maps.Keys(arrow.When)), slices.Collect(maps.Keys(arrow.Unless)), strings.Fields(arrow.Each+" "+arrow.Same)) {
					c.argument(arrow.On, types, argument, false)
				}
				c.templates(arrow.On, types, arrow.Label)
				if architecture.Kind(arrow.Kind).Meaning() == "" || len(arrow.From) == 0 || len(arrow.To) == 0 {
					t.Errorf("an arrow on %s lacks an end, or has the unknown kind %q", arrow.On, arrow.Kind)
				}
			}
		})
	}
}
