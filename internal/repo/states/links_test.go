package states

import (
	"fmt"
	"strings"
	"testing"

	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/testutil/layouttest"
)

type files = layouttest.Files

func remoteState(backend, config string, more ...string) string {
	return "data \"terraform_remote_state\" \"s\" {\nbackend = \"" + backend + "\"\nconfig = {" + config + "}\n" + strings.Join(more, "\n") + "\n}\n"
}

func tfeOutputs(workspace string) string {
	return "data \"tfe_outputs\" \"s\" {\norganization = \"o\"\nworkspace = \"" + workspace + "\"\n}\n"
}

func describeLinks(l *roots.Layout) string {
	var got []string
	for _, link := range Links(l, roots.Options{}) {
		text := strings.TrimSuffix(link.Writer.Dir+"@"+link.Writer.Environment, "@default")
		if link.Writer.Dir == "" {
			text = "none " + link.State
		}
		if link.Reader.Environment != roots.DefaultEnvironment {
			text = link.Reader.Environment + ">" + text
		}
		if link.Writer.Workspace != "" {
			text += " in " + link.Writer.Workspace
		}
		if link.Inferred {
			text += " inferred"
		}
		if link.Possible {
			text += " possible"
		}
		got = append(got, text)
	}
	return strings.Join(got, "; ")
}

func TestEveryBackendsStateIsMatched(t *testing.T) {
	for _, c := range []struct {
		backend, settings string // K is what tells two roots apart
		spelt             string // the same state in workspace w, for a reader in the default one
	}{
		{"local", `path = "../K.tfstate", workspace_dir = "../K.d"`, `path = "../K.d/w/terraform.tfstate"`},
		{"s3", `bucket = "b", key = "K"`, `bucket = "b", key = "env:/w/K"`},
		{"s3", `bucket = "K", key = "k", workspace_key_prefix = "p"`, `bucket = "K", key = "p/w/k"`},
		{"gcs", `bucket = "b", prefix = "/K/"`, ""},
		{"azurerm", `storage_account_name = "a", container_name = "c", key = "K"`, `storage_account_name = "a", container_name = "c", key = "Kenv:w"`},
		{"consul", `address = "a", path = "K"`, `address = "a", path = "K-env:w"`},
		{"pg", `conn_str = "postgres://u:p@h/K"`, ""},
		{"pg", `conn_str = "host=h dbname=d", schema_name = "K"`, ""},
		{"kubernetes", `secret_suffix = "K"`, ""},
		{"oss", `bucket = "b", key = "K"`, `bucket = "b", prefix = "env:/w", key = "K"`},
		{"cos", `bucket = "b", prefix = "K"`, `bucket = "b", prefix = "K/w"`},
		{"http", `address = "https://h/K"`, ""},
	} {
		as := func(text, key string) string { return strings.ReplaceAll(text, "K", key) }
		writers := files{}
		for _, dir := range []string{"a", "b"} {
			writers[dir+"/main.tf"] = layouttest.Backend(c.backend, strings.Split(as(c.settings, dir), ", ")...)
		}
		readers := map[string]string{remoteState(c.backend, as(c.settings, "a")): "a", remoteState(c.backend, as(c.settings, "c")): "none"}
		if c.backend != "http" {
			readers[remoteState(c.backend, as(c.settings, "b"), `workspace = "w"`)] = "b in w"
		}
		if c.spelt != "" {
			readers[remoteState(c.backend, as(c.spelt, "b"))] = "b in w"
		}
		for reader, want := range readers {
			if got := describeLinks(writers.With(files{"r/main.tf": reader}).Layout(t)); got != want && (want != "none" || !strings.HasPrefix(got, "none ")) {
				t.Errorf("%s: got %q, want %q", reader, got, want)
			}
		}
	}
}

func TestLinks(t *testing.T) {
	s3 := func(arguments ...string) string { return layouttest.Backend("s3", arguments...) }
	tagged := layouttest.Backend("cloud", `organization = "o"`, `workspaces { tags = ["t"] }`)
	twins := files{"net/a.tfvars": "", "net/b.tfvars": "", "r/a.tfvars": `x = "a"`, "r/b.tfvars": `x = "b"`}
	for _, c := range []struct {
		name  string
		files files
		want  string
	}{
		{"no backend", files{"net/main.tf": "", "r/main.tf": remoteState("local", `path = "${path.module}/../net/terraform.tfstate"`)}, "net"},
		{"another backend", files{"net/main.tf": s3(`bucket = "b"`, `key = "k"`), "r/main.tf": remoteState("oss", `bucket = "b", key = "k"`)}, "none oss:b/env:/k"},
		{"in a module", files{"net/main.tf": s3(`bucket = "b"`, `key = "k"`), "r/main.tf": `module "m" { source = "./m" }`, "r/m/main.tf": remoteState("s3", `bucket = "b", key = "k"`)}, "net"},
		{"no instance", files{"net/main.tf": "", "r/main.tf": remoteState("local", `path = "../net/terraform.tfstate"`, "count = 0")}, ""},
		{"each instance", files{"a/main.tf": "", "b/main.tf": "", "r/main.tf": remoteState("local", `path = "../${each.key}/terraform.tfstate"`, `for_each = toset(["a", "b"])`)}, "a; b"},
		{"an unknown bucket", files{"net/main.tf": s3(`key = "k"`), "r/main.tf": remoteState("s3", `bucket = "b", key = "k"`)}, "net possible"},
		{"an unknown bucket twice", files{"a/main.tf": s3(`key = "k"`), "b/main.tf": s3(`key = "k"`), "r/main.tf": remoteState("s3", `bucket = "b", key = "k"`)}, "none s3:b/k"},
		{"an unknown key", files{"net/main.tf": s3(`bucket = "b"`), "r/main.tf": remoteState("s3", `bucket = "b", key = "k"`)}, "none s3:b/k"},
		{"part of a key", files{"net/main.tf": s3(`bucket = "b"`, `key = "p/net"`), "r/main.tf": layouttest.DeclaresX + remoteState("s3", `bucket = "b", key = "${var.x}/net"`)}, "net possible"},
		{"backend files", twins.With(files{
			"net/main.tf": s3(`bucket = "b"`), "net/a.tfbackend": `key = "b"`, "net/b.tfbackend": `key = "a"`, "r/main.tf": layouttest.DeclaresX + remoteState("s3", `bucket = "b", key = var.x`),
		}), "a>net@b; b>net@a"},
		{"variables in a backend", twins.With(files{
			"net/main.tf": layouttest.DeclaresX + s3(`bucket = "b"`, `key = var.x`), "net/a.tfvars": `x = "a"`, "net/b.tfvars": `x = "b"`, "r/main.tf": layouttest.DeclaresX + remoteState("s3", `bucket = "b", key = var.x`),
		}), "a>net@a; b>net@b"},
		{"unnamed workspaces", twins.With(files{"net/main.tf": s3(`bucket = "b"`, `key = "k"`), "r/main.tf": remoteState("s3", `bucket = "b", key = "k"`, `workspace = "b"`)}), "a>net@b in b; b>net@b in b"},
		{"named workspaces", files{
			roots.SettingsFile: layouttest.Settings("net", `environments = ["a"]`, `workspace = "w"`), "net/main.tf": s3(`bucket = "b"`, `key = "k"`), "r/main.tf": remoteState("s3", `bucket = "b", key = "k"`),
		}, "none s3:b/k"},
		{"a name in any case", files{"net/main.tf": layouttest.Backend("cloud", `organization = "o"`, `workspaces { name = "GitHub" }`), "r/main.tf": tfeOutputs("Github")}, "net"},
		{"a prefix", files{
			"net/main.tf": layouttest.Backend("remote", `organization = "o"`, `workspaces { prefix = "n-" }`), "r/main.tf": remoteState("remote", `organization = "o", workspaces = { name = "n-w" }`),
		}, "net in w"},
		{"tags", twins.With(files{"net/main.tf": tagged, "r/main.tf": layouttest.DeclaresX + tfeOutputs("Net-${var.x}")}), "a>net@a inferred; b>net@b inferred"},
		{"tags, and any environment", files{"net/main.tf": tagged, "net/a.tfvars": "", "net/b.tfvars": "", "r/main.tf": layouttest.DeclaresX + tfeOutputs("net-${var.x}")}, "net@a inferred possible; net@b inferred possible"},
		{"tags, and a longer name", files{"net/main.tf": tagged, "net-dns/main.tf": tagged, "r/main.tf": tfeOutputs("net-dns-prod")}, "net-dns inferred possible"},
		{"tags, and another name", files{"net/main.tf": tagged, "r/main.tf": tfeOutputs("network")}, "none cloud:o/network"},
		{"credentials in an address", files{"r/main.tf": remoteState("http", `address = "https://u:secret@h/p?token=secret"`)}, "none http:h/p"},
		{"credentials in a connection", files{"r/main.tf": remoteState("pg", `conn_str = "postgres://u:secret@h/d?password=secret"`)}, "none pg:h/d/terraform_remote_state.states/default"},
		{"a sensitive name", files{"r/main.tf": remoteState("s3", `bucket = "b", key = sensitive("secret")`)}, "none s3:b/*"},
	} {
		if got := describeLinks(c.files.Layout(t)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMovedStates(t *testing.T) {
	s3 := func(arguments ...string) files { return files{"a/main.tf": layouttest.Backend("s3", arguments...)} }
	hosted := func(typ, workspaces string) files {
		return files{"a/main.tf": layouttest.Backend(typ, `organization = "o"`, "workspaces { "+workspaces+" }")}
	}
	plain := s3(`bucket = "b"`, `key = "k"`)
	at := func(endpoint string) files { return s3(`bucket = "b"`, `key = "k"`, endpoint) }
	other := func(typ string, arguments ...string) files {
		return files{"a/main.tf": layouttest.Backend(typ, arguments...)}
	}
	keyed := func(key string) files {
		return s3("key = " + key).With(files{"a/v.tf": layouttest.DeclaresX + `variable "y" {}`})
	}
	inFile := func(name, content string) files { return s3().With(files{"a/" + name: content}) }
	for _, c := range []struct {
		name       string
		base, head files
		want       string
	}{
		{"a key", plain, s3(`bucket = "b"`, `key = "l"`), "s3:b/k > s3:b/l at a/main.tf:4"},
		{"a bucket", plain, s3(`bucket = "c"`, `key = "k"`), "s3:b/k > s3:c/k at a/main.tf:3"},
		{"a region", plain, s3(`bucket = "b"`, `key = "k"`, `region = "r"`), ""},
		{"the workspaces' prefix", plain, s3(`bucket = "b"`, `key = "k"`, `workspace_key_prefix = "p"`), "s3:b/env:/*/k > s3:b/p/*/k at a/main.tf:5"},
		{"a first backend", files{"a/main.tf": ""}, plain, "local:a/terraform.tfstate > s3:b/k at a/main.tf:2"},
		{"into a file", plain, s3(`bucket = "b"`).With(files{"a/p.tfbackend": `key = "k"`}), ""},
		{"out of the repository", plain, s3(`bucket = "b"`), "maybe at a/main.tf:2"},
		{
			"one of two files", s3().With(files{"a/p.tfbackend": `key = "p"`, "a/q.tfbackend": `key = "q"`}), s3().With(files{"a/p.tfbackend": `key = "p"`, "a/q.tfbackend": `key = "r"`}),
			"s3:*/q > s3:*/r at a/q.tfbackend:1",
		},
		{"remote to cloud", hosted("remote", `name = "n"`), hosted("cloud", `name = "N"`), ""},
		{"a workspace's name", hosted("cloud", `name = "n"`), hosted("cloud", `name = "m"`), "cloud:o/n > cloud:o/m at a/main.tf:4"},
		{"tags", hosted("cloud", `tags = ["a"]`), hosted("cloud", `tags = ["b"]`), "maybe at a/main.tf:4"},
		{"an endpoint", at(`endpoints = { s3 = "https://u:secret@one" }`), at(`endpoints { s3 = "https://two" }`), "s3:b/k at one > s3:b/k at two at a/main.tf:5"},
		{"a first endpoint", plain, at(`endpoint = "http://one:9000"`), "s3:b/k > s3:b/k at one:9000 at a/main.tf:5"},
		{"the same endpoint", at(`endpoint = "ONE/"`), at(`endpoints = { s3 = "https://one", iam = "https://two" }`), ""},
		{"the cloud's own endpoint", plain, at(`endpoint = "https://s3.eu-west-1.amazonaws.com"`), ""},
		{"a first server", other("consul", `path = "p"`), other("consul", `path = "p"`, `address = "a"`), "maybe at a/main.tf:4"},
		{"a backend that is not known", other("new", `name = "a"`), other("new", `name = "b"`), "maybe at a/main.tf:3"},
		{"another variable", keyed("var.x"), keyed("var.y"), "maybe at a/main.tf:3"},
		{"the same variable", keyed("var.x"), keyed("(var.x)"), ""},
		{"a file that does not parse", inFile("backend.conf", "key = a/b c"), inFile("backend.conf", "key = a/b d"), "maybe at a/backend.conf:1"},
		{"a template", inFile("backend.hcl", `key = "${A}"`), inFile("backend.hcl", `key = "${B}"`), "maybe at a/backend.hcl:1"},
		{"a template that stays", inFile("backend.hcl", `key = "${A}"`), inFile("backend.hcl", `key = "${A}"`), ""},
		{
			"a renamed file", inFile("p.tfbackend", `key = "p"`).With(files{"a/q.tfbackend": `key = "q"`}), inFile("p.tfbackend", `key = "p"`).With(files{"a/r.tfbackend": `key = "r"`}),
			"s3:*/q > s3:*/r at a/r.tfbackend:1",
		},
	} {
		got := ""
		for _, change := range Moved(c.base.Load(t, "a", ""), c.head.Load(t, "a", "")) {
			got += fmt.Sprintf("%s > %s at %s:%d", change.Before, change.After, change.After.Range.Filename, change.After.Range.Start.Line)
		}
		for _, change := range MayHaveMoved(c.base.Load(t, "a", ""), c.head.Load(t, "a", "")) {
			got += fmt.Sprintf("maybe at %s:%d", change.After.Range.Filename, change.After.Range.Start.Line)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOrder(t *testing.T) {
	var links []Link
	for _, pair := range strings.Fields("ba cb dc cd ed ea aa") {
		links = append(links, Link{Reader: roots.Run{Dir: pair[:1]}, Writer: roots.Run{Dir: pair[1:]}})
	}
	for dirs, want := range map[string]string{"abcdef": "[[a f] [b] [c d] [e]] [[c d]]", "ea": "[[a] [e]] []"} {
		if stages, circles := Order(strings.Split(dirs, ""), links); fmt.Sprint(stages, circles) != want {
			t.Errorf("%s: got %v %v, want %s", dirs, stages, circles, want)
		}
	}
}
