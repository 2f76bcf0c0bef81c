package permission_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/refgraph/refgraph/internal/analysis"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/plan/providers"
	"github.com/refgraph/refgraph/internal/system"
	"github.com/refgraph/refgraph/internal/system/permission"
	"github.com/refgraph/refgraph/internal/testutil"
)

type failer interface{ Fatalf(string, ...any) }

func systemOf(t failer, fsys fs.FS) *system.System {
	root, err := analysis.Load(config.NewLoader(config.Source{FS: fsys}, nil), ".", analysis.Options{Boundary: "."})
	if err != nil {
		t.Fatalf("%v", err)
	}
	root.Values.Facts = providers.Embedded().For(root.Config).Resource
	return system.Of(eval.New(root.Config.Root, root.Values))
}

// byAddress takes an instance called "renamed" to have been "old".
func byAddress(it *system.Thing) string { return strings.Replace(it.Address, ".renamed", ".old", 1) }

func line(a *system.Access) string {
	words := []string{a.From.Name, "->", a.To.Name + ":", strings.Join(a.Allows, ", ")}
	for _, condition := range a.Conditions {
		words = append(words, "["+condition+"]")
	}
	for _, it := range a.RunAs {
		words = append(words, "(run by "+it.Address+")")
	}
	for _, u := range a.Unknowns {
		words = append(words, "?"+u.Name)
	}
	if a.Exposed {
		words = append(words, "EXPOSED")
	}
	if a.Privileged {
		words = append(words, "PRIVILEGED")
	}
	return strings.Join(words, " ")
}

func write(b *strings.Builder, sign string, entries []*system.Access, unknowns []system.Unknown) {
	for _, a := range entries {
		fmt.Fprintln(b, sign+line(a))
	}
	for _, u := range unknowns {
		fmt.Fprintf(b, "%sunknown %s %s in %s\n", sign, u.Kind, u.Name, u.Of.Address)
	}
}

// TestRules compares with a golden file what each archive allows, and then what each of the edits in
// its comment changes. An edit is "OLD => NEW" in main.tf, or several with " && " between them.
// A line "to ADDRESS" lists the entries for patterns and scopes that take in an instance.
func TestRules(t *testing.T) {
	names, _ := filepath.Glob(testutil.Path("testdata/permissions/*.txtar"))
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			s := systemOf(t, testutil.FS(string(data)))
			base := permission.Of(s)
			var b strings.Builder
			write(&b, "", base.Accesses().Entries, base.Accesses().Unknowns)
			comment, _, _ := strings.Cut(string(data), "\n-- ")
			for _, command := range strings.Split("#\n"+comment, "\n") {
				if address, isQuestion := strings.CutPrefix(command, "to "); isQuestion {
					fmt.Fprintf(&b, "\n%s\n", command)
					write(&b, "  ", including(t, s, base, address), nil)
				} else if !strings.HasPrefix(command, "#") && command != "" {
					fmt.Fprintf(&b, "\n%s\n", command)
					change := permission.Compare(base, permission.Of(systemOf(t, edited(t, string(data), command))), byAddress)
					write(&b, "  + ", change.Gained, nil)
					write(&b, "  - ", change.Lost, nil)
					write(&b, "  ", nil, change.Unknowns)
				}
			}
			if same := permission.Compare(base, permission.Of(systemOf(t, testutil.FS(string(data)))), byAddress); len(same.Gained)+len(same.Lost)+len(same.Unknowns) > 0 {
				t.Errorf("it differs from itself: %+v", same)
			}
			if answers, _, _ := strings.Cut(b.String(), "\n\n"); strings.Contains(answers, "hunter") {
				t.Errorf("a sensitive value is shown:\n%s", answers)
			}
			testutil.Golden(t, "permissions/"+filepath.Base(t.Name())+".txt", []byte(b.String()))
		})
	}
}

func including(t *testing.T, s *system.System, m *permission.Model, address string) (entries []*system.Access) {
	for _, it := range s.Resources {
		if it.Address != address {
			continue
		}
		for _, a := range m.Accesses().Entries {
			if m.Includes(a, it) {
				entries = append(entries, a)
			}
		}
		return entries
	}
	t.Fatalf("there is no %s", address)
	return nil
}

func edited(t *testing.T, archive, edits string) fstest.MapFS {
	fsys := testutil.FS(archive)
	for edit := range strings.SplitSeq(edits, " && ") {
		old, replacement, _ := strings.Cut(edit, " =>")
		source := string(fsys["main.tf"].Data)
		if !strings.Contains(source, old) {
			t.Fatalf("main.tf lacks %s", old)
		}
		fsys["main.tf"].Data = []byte(strings.ReplaceAll(source, old, strings.TrimPrefix(replacement, " ")))
	}
	return fsys
}

func TestConcerns(t *testing.T) {
	for typ, want := range map[string]bool{
		"aws_iam_role_policy_attachment": true, "aws_s3_bucket_public_access_block": true, "aws_s3_bucket_ownership_controls": true,
		"aws_lambda_function": true, "google_pubsub_topic_iam_binding": true, "azurerm_role_definition": true, "azurerm_dns_a_record": false, "kubernetes_service_account_v1": true,
		"aws_route53_record": false, "aws_cloudwatch_metric_alarm": false, "random_id": false, "": false,
	} {
		if got := permission.Concerns(typ); got != want {
			t.Errorf("Concerns(%q) = %t, want %t", typ, got, want)
		}
	}
}
