package study

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/plan/providers"
)

func TestConditionalFieldsAreInTheTables(t *testing.T) {
	facts := providers.Embedded().For(nil)
	for typ, paths := range conditional() {
		provider, _, _ := strings.Cut(typ, "_")
		for _, path := range paths {
			f := &schema.Field{Block: facts.Resource("hashicorp/"+provider, typ)}
			for name := range strings.SplitSeq(path, ".") {
				if f != nil {
					f = f.Block.Field(name)
				}
			}
			if f == nil || f.Replaces != schema.Sometimes {
				t.Errorf("%s.%s is missing, or does not replace sometimes", typ, path)
			}
		}
	}
}

func TestSamplesMeetComplaints(t *testing.T) {
	for complaint, want := range map[string][]string{
		`expected sku to be one of ["Standard" "Basic" ""], got alpha`:    {"Basic", "Standard"},
		`Attribute mode value must be one of: ["\"b\"" "\"a\""], got: ""`: {"a", "b"},
		`expected days to be one of [7 1], got 2`:                         {"1", "7"},
		"Expected a Subnet ID that matched:\n\n> /subnets/name\n\nBut":    {"/subnets/name", "/subnets/name2"},
		`expected length of key to be in the range (7 - 9), got alpha`:    {"alphaaa", "bravoaa"},
		`"alpha" is not a valid CIDR block`:                               {"10.1.0.0/16", "10.2.0.0/16"},
	} {
		s := guess("x")
		if amended := s.amend(complaint); !amended || !slices.Equal(s.texts, want) {
			t.Errorf("after %q got %q, want %q", complaint, s.texts, want)
		}
	}
}

func TestLimitsAreReadFromComplaints(t *testing.T) {
	for complaint, want := range map[string]schema.Limits{
		`expected sku to be one of ["Standard" "Basic"], got a`:       {Choices: []string{"Basic", "Standard"}},
		`expected unit to be one of ["a[0]" "b"], got a`:              {},
		`expected length of name to be in the range (3 - 24), got a`:  {MinLength: 3, MaxLength: 24},
		`expected length of name to be in the range (1 - 64), got a`:  {MaxLength: 64},
		`expected length of name to be in the range (5000 - 6000)`:    {},
		`Attribute name string length must be at most 255, got: 4100`: {MaxLength: 255},
		`"name" cannot be longer than 32 characters`:                  {MaxLength: 32},
		`expected port to be in the range (1 - 65535), got 987654`:    {},
	} {
		if got := limitsIn(complaint); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", complaint, got, want)
		}
	}
}
