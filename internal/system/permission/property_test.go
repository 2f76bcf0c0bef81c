package permission_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/refgraph/refgraph/internal/memo"
	"github.com/refgraph/refgraph/internal/system/permission"
	"github.com/refgraph/refgraph/internal/testutil"
)

// The universe. Each list has something that no pattern below names, but for *.
var (
	principals = []string{"ann", "bob", "stranger"}
	actions    = []string{"s3:getobject", "s3:getacl", "s3:getother", "s3:putobject", "s3:putother", "s3:otherobject", "s3:other", "kms:other"}
	resources  = []string{"farm", "farm/public/a", "farm/public/b", "farm/other", "mill", "mill/a", "fen", "other"}
	teams      = []string{"", "red", "rose", "blue", "other"}

	actionPatterns   = []string{"*", "s3:*", "s3:Get*", "s3:*Object", "s3:GetObject", "S3:PUTOBJECT", "s3:GetAcl"}
	resourcePatterns = []string{"*", "farm", "farm/*", "farm/public/*", "farm/public/a", "mill/*", "f*"}
	ownPatterns      = []string{"*", "farm", "farm/*", "farm/public/*", "farm/public/a"}
)

// A written is a statement of the test's own. It is in the policy of the user ann or bob, of the group that ann is in, or of the bucket farm.
type written struct {
	Holder, Principal       string
	Denies                  bool
	Actions, Resources      []string
	NotActions, NotResource bool
	Test                    string
	Teams                   []string
}

func someOf(all []string) *rapid.Generator[[]string] {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(all), 1, 2, rapid.ID)
}

var statements = rapid.Custom(func(t *rapid.T) written {
	rarely := func(label string) bool { return rapid.IntRange(0, 3).Draw(t, label) == 3 }
	w := written{Holder: rapid.SampledFrom([]string{"ann", "group", "farm", "bob"}).Draw(t, "holder")}
	w.Denies = rarely("denies")
	w.Actions = someOf(actionPatterns).Draw(t, "actions")
	w.NotActions = rarely("not actions")
	if w.Holder == "farm" {
		w.Principal = rapid.SampledFrom([]string{"*", "ann", "bob"}).Draw(t, "principal")
		w.Resources = someOf(ownPatterns).Draw(t, "resources")
	} else {
		w.Resources = someOf(resourcePatterns).Draw(t, "resources")
		w.NotResource = rarely("not resources")
	}
	if rarely("condition") {
		w.Test = rapid.SampledFrom([]string{"StringEquals", "StringLike", "StringNotEquals", "StringEqualsIfExists"}).Draw(t, "test")
		w.Teams = someOf([]string{"red", "blue", "r*"}).Draw(t, "teams")
	}
	return w
})

func (w written) statement() map[string]any {
	s := map[string]any{"Effect": map[bool]string{false: "Allow", true: "Deny"}[w.Denies]}
	not := map[bool]string{true: "Not"}
	s[not[w.NotActions]+"Action"] = w.Actions
	var arns []string
	for i, resource := range w.Resources {
		if path, isFarm := strings.CutPrefix(resource, "farm"); isFarm && i == 0 {
			resource = "${aws_s3_bucket.farm.arn}" + path
		} else if resource != "*" {
			resource = "arn:aws:s3:::" + resource
		}
		arns = append(arns, resource)
	}
	s[not[w.NotResource]+"Resource"] = arns
	if w.Principal == "*" {
		s["Principal"] = "*"
	} else if w.Principal != "" {
		s["Principal"] = map[string]string{"AWS": "${aws_iam_user." + w.Principal + ".arn}"}
	}
	if w.Test != "" {
		s["Condition"] = map[string]any{w.Test: map[string]any{"team": w.Teams}}
	}
	return s
}

func modelOf(t *rapid.T, all []written) *permission.Model {
	source := `
resource "aws_s3_bucket" "farm" { bucket = "farm" }
resource "aws_s3_bucket_public_access_block" "farm" { bucket = "farm" }
resource "aws_iam_user" "ann" { name = "ann" }
resource "aws_iam_user" "bob" { name = "bob" }
resource "aws_iam_user_group_membership" "ann" {
  user   = "ann"
  groups = ["staff"]
}
`
	holders := map[string][2]string{
		"ann": {"aws_iam_user_policy", `user = "ann"`}, "bob": {"aws_iam_user_policy", `user = "bob"`},
		"group": {"aws_iam_group_policy", `group = "staff"`}, "farm": {"aws_s3_bucket_policy", `bucket = "farm"`},
	}
	for _, holder := range slices.Sorted(maps.Keys(holders)) {
		list := []any{}
		for _, w := range all {
			if w.Holder == holder {
				list = append(list, w.statement())
			}
		}
		data, _ := json.Marshal(map[string]any{"Statement": list})
		source += fmt.Sprintf("resource %q %q {\n%s\npolicy = jsonencode(%s)\n}\n", holders[holder][0], holder, holders[holder][1], data)
	}
	return permission.Of(systemOf(t, fstest.MapFS{"main.tf": {Data: []byte(source)}}))
}

var expressionOf = memo.Func(func(glob string) *regexp.Regexp {
	return regexp.MustCompile("(?i)^" + strings.ReplaceAll(regexp.QuoteMeta(glob), `\*`, ".*") + "$")
})

func fitsOne(globs []string, text string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return expressionOf(glob).MatchString(text) })
}

// applies evaluates a statement as AWS describes it.
func (w written) applies(r permission.Request) bool {
	isFor := w.Holder == r.Principal || w.Holder == "group" && r.Principal == "ann"
	if w.Holder == "farm" {
		isFor = (w.Principal == "*" || w.Principal == r.Principal) && fitsOne([]string{"farm", "farm/*"}, r.Resource)
	}
	holds := map[string]bool{
		"":                     true,
		"StringEquals":         slices.Contains(w.Teams, r.Team),
		"StringLike":           fitsOne(w.Teams, r.Team),
		"StringNotEquals":      !slices.Contains(w.Teams, r.Team),
		"StringEqualsIfExists": r.Team == "" || slices.Contains(w.Teams, r.Team),
	}
	return isFor && holds[w.Test] && fitsOne(w.Actions, r.Action) != w.NotActions && fitsOne(w.Resources, r.Resource) != w.NotResource
}

// allows gives every Deny its due, or with certainly only those that have no condition.
func allows(all []written, r permission.Request, certainly bool) bool {
	isAllowed := slices.ContainsFunc(all, func(w written) bool { return !w.Denies && w.applies(r) })
	return isAllowed && !slices.ContainsFunc(all, func(w written) bool { return w.Denies && (!certainly || w.Test == "") && w.applies(r) })
}

func requests() (all []permission.Request) {
	for _, principal := range principals {
		for _, action := range actions {
			for _, resource := range resources {
				for _, team := range teams {
					all = append(all, permission.Request{Principal: principal, Action: action, Resource: resource, Team: team})
				}
			}
		}
	}
	return all
}

// TestAgreesWithBruteForce evaluates every request of a small universe, before and after an edit.
func TestAgreesWithBruteForce(t *testing.T) {
	universe := requests()
	testutil.Property(t, 150, func(t *rapid.T) {
		before := rapid.SliceOfN(statements, 1, 5).Draw(t, "base")
		after := slices.Clone(before)
		switch i := rapid.IntRange(0, len(before)-1).Draw(t, "place"); rapid.IntRange(0, 4).Draw(t, "edit") {
		case 0:
			after = slices.Delete(after, i, i+1)
		case 1:
			after = append(after, statements.Draw(t, "added"))
		case 2:
			after[i] = statements.Draw(t, "other")
		case 3:
			after[i].Actions = someOf(actionPatterns).Draw(t, "actions")
		default:
			after[i].Teams = someOf([]string{"red", "blue", "r*"}).Draw(t, "teams")
		}
		base, head := modelOf(t, before), modelOf(t, after)
		answer := permission.Answer(base)
		gained, lost := permission.Difference(base, head, byAddress)
		for _, r := range universe {
			was, is := allows(before, r, false), allows(after, r, false)
			if got := answer.Holds(r); got != was {
				t.Fatalf("%+v: allowed is %t, want %t", r, got, was)
			}
			if got := gained.Holds(r); got != (is && !was) {
				t.Fatalf("%+v: gained is %t; the base allows it: %t, the head: %t", r, got, was, is)
			}
			// A loss to a Deny with a condition is named, and not listed.
			isSure := was && !allows(after, r, true)
			if got := lost.Holds(r); got && (is || !was) || !got && isSure {
				t.Fatalf("%+v: lost is %t; the base allows it: %t, the head: %t", r, got, was, is)
			}
		}
	})
}

// TestRespellingIsNoChange splits every list and reverses the statements.
func TestRespellingIsNoChange(t *testing.T) {
	testutil.Property(t, 100, func(t *rapid.T) {
		before := rapid.SliceOfN(statements, 1, 5).Draw(t, "base")
		after := before
		for _, list := range []func(*written) (*[]string, bool){
			func(w *written) (*[]string, bool) { return &w.Actions, !w.NotActions },
			func(w *written) (*[]string, bool) { return &w.Resources, !w.NotResource },
			func(w *written) (*[]string, bool) { return &w.Teams, w.Test != "" && w.Test != "StringNotEquals" },
		} {
			var split []written
			for _, w := range slices.Backward(after) {
				if items, maySplit := list(&w); maySplit {
					for _, item := range *items {
						*items = []string{item}
						split = append(split, w)
					}
				} else {
					split = append(split, w)
				}
			}
			after = split
		}
		change := permission.Compare(modelOf(t, before), modelOf(t, after), byAddress)
		for _, a := range slices.Concat(change.Gained, change.Lost) {
			t.Fatalf("it lists %s", line(a))
		}
		for _, u := range change.Unknowns {
			t.Fatalf("it names %s", u.Name)
		}
	})
}

// BenchmarkCompare shows, by the ratio of its sizes' times, how the cost grows with the bindings.
func BenchmarkCompare(b *testing.B) {
	for _, size := range []int{500, 2000} {
		s := systemOf(b, testutil.FS(fmt.Sprintf(`-- main.tf --
resource "google_pubsub_topic" "t" {
  count   = %d
  name    = "t${count.index}"
  project = "farm"
}
resource "google_pubsub_topic_iam_member" "t" {
  count  = %[1]d
  topic  = google_pubsub_topic.t[count.index].name
  role   = "roles/pubsub.viewer"
  member = "group:staff@example.com"
}
resource "aws_sqs_queue" "q" { count = %[1]d }
resource "aws_iam_role_policy" "q" {
  count  = %[1]d
  role   = "r${count.index %% 10}"
  policy = jsonencode({ Statement = [{ Effect = "Allow", Action = ["sqs:Get*", "sqs:Send*"], Resource = aws_sqs_queue.q[count.index].arn }] })
}`, size)))
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				permission.Compare(permission.Of(s), permission.Of(s), byAddress)
			}
		})
	}
}
