package schema

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestSpellingsOfOneValue(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"-1", "all"}, {"6", "tcp"}, {"443-443", "443"}, {"10.0.0.1", "10.0.0.1/32"}, {"2001:DB8:0::/32", "2001:db8::/32"},
			{"60s", "1m"}, {"600", "600.0s"}, {"PT60M", "PT1H"}, {"2030-01-01T01:00:00+01:00", "2030-01-01T00:00:00Z"},
			{"1000m", "1"}, {"0.5", "500m"}, {"1Gi", "1024Mi"},
		},
		false: {
			{"tcp", "udp"}, {"17", "tcp"}, {"443-444", "443"}, {"10.0.0.0/24", "10.0.0.0/25"}, {"61s", "1m"}, {"100m", "1"}, {"1G", "1Gi"},
			{"a", "b"}, {"", "0"}, {"1.2.3", "1.2.4"}, {`{"a":1}`, `{"a":1,"b":true}`},
		},
	} {
		for _, pair := range pairs {
			if got := new(Field).MayIgnore(cty.StringVal(pair[0]), cty.StringVal(pair[1])); got != want {
				t.Errorf("%q and %q may be one value: %v, want %v", pair[0], pair[1], got, want)
			}
		}
	}
}

func TestNormalisedDocuments(t *testing.T) {
	const before = `[{"name": "a", "portMappings": [{"containerPort": 80}], "environment": [{"name": "x"}, {"name": "y"}]}]`
	for after, want := range map[string]bool{
		`[{"name": "a", "portMappings": [{"containerPort": 80, "protocol": "tcp"}], "environment": [{"name": "y"}, {"name": "x"}], "cpu": 0}]`: true,
		`[{"name": "a", "portMappings": [{"containerPort": 81}], "environment": [{"name": "x"}, {"name": "y"}]}]`:                              false,
		`[{"name": "a", "portMappings": [{"containerPort": 80}], "environment": [{"name": "x"}]}]`:                                             false,
		`[{"name": "a", "portMappings": [{"containerPort": 80}], "environment": [{"name": "x"}, {"name": "y"}], "cpu": 1}]`:                    false,
	} {
		if got := mayBeOneDocument(before, after); got != want {
			t.Errorf("%s may be the same: %v, want %v", after, got, want)
		}
	}
}
