package tables_test

import (
	"testing"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/system/tables"
)

func TestHoldsData(t *testing.T) {
	for typ, want := range map[string]string{
		"azurerm_managed_disk":                  "disk",
		"aws_fsx_lustre_file_system":            "file system",
		"google_sql_database":                   "database",
		"kubernetes_persistent_volume_claim_v1": "volume",
		"aws_s3_bucket_policy":                  "",
		"aws_rds_cluster_instance":              "",
		"random_id":                             "",
	} {
		if got, ok := tables.HoldsData(typ); got != want || ok != (want != "") {
			t.Errorf("HoldsData(%s) = %q, %t, want %q", typ, got, ok, want)
		}
	}
}

func TestShows(t *testing.T) {
	type name = addrs.Name
	for _, test := range []struct {
		typ  string
		path addrs.Path
		want bool
	}{
		{"aws_db_instance", addrs.Path{name("engine_version")}, true},
		{"aws_alb", addrs.Path{name("load_balancer_type")}, true},
		{"aws_eks_node_group", addrs.Path{name("instance_types"), addrs.Index(1)}, true},
		{"google_sql_database_instance", addrs.Path{name("settings"), addrs.Index(0), name("tier")}, true},
		{"helm_release", addrs.Path{name("version")}, true},
		{"google_sql_database_instance", addrs.Path{name("settings"), addrs.Index(0)}, false},
		{"aws_db_instance", addrs.Path{name("password")}, false},
		{"aws_db_instance", addrs.Path{name("tags"), name("engine")}, false},
		{"aws_db_instance", nil, false},
		{"other_thing", addrs.Path{name("version")}, false},
	} {
		if got := tables.Shows(test.typ, test.path); got != test.want {
			t.Errorf("Shows(%s, %s) = %t, want %t", test.typ, test.path, got, test.want)
		}
	}
}
