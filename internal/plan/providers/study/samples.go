package study

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
)

// Samples are the values with which an attribute is tried. Plans are not
// validated, but providers compare values by their meaning, so valid ones
// give truer answers.
type samples struct {
	texts   []string // two, or all that the provider allows
	numbers []int64  // likewise
	closed  bool     // they are all that it allows
	tried   []*form

	conflicts []*field // the attributes that may not be set beside it
}

// A form is a kind of string, with what the names of such arguments look like
// and what a provider says when it wants one.
type form struct {
	name, complaint func() *regexp.Regexp
	texts           []string
}

func newForm(name, complaint string, texts ...string) *form {
	return &form{lazyRegexp(`(?:^|_)(?:` + name + `)s?$`), lazyRegexp(`(?i)` + complaint), texts}
}

// lazyRegexp puts off compiling, which commands that study nothing would pay for.
func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

func policy(action string) string {
	return `{"Statement":[{"Action":"` + action + `","Effect":"Allow","Resource":"*"}],"Version":"2012-10-17"}`
}

var plain = []string{"alpha", "bravo"}

var forms = []*form{
	newForm(`arn`, `\barn\b`, "arn:aws:iam::123456789012:role/alpha", "arn:aws:iam::123456789012:role/bravo"),
	newForm(`policy|json|policy_document`, `json`, policy("s3:GetObject"), policy("s3:PutObject")),
	newForm(`policy_data`, `policy_data`, `{"bindings":[{"members":["allUsers"],"role":"roles/alpha"}]}`, `{"bindings":[{"members":["allUsers"],"role":"roles/bravo"}]}`),
	newForm(`container_definition`, `container_definitions`, `[{"image":"alpha","name":"alpha"}]`, `[{"image":"bravo","name":"alpha"}]`),
	newForm(`ipv6_cidr(_block)?`, `ipv6`, "2001:db8:1::/56", "2001:db8:2::/56"),
	newForm(`cidr(_block|_range|_ipv4)?|address_prefix(e)?|address_space`, `cidr`, "10.1.0.0/16", "10.2.0.0/16"),
	newForm(`ip|ip_address(e)?`, `\bip(v4)?\b`, "10.1.0.4", "10.1.0.5"),
	newForm(`ur[li]`, `\bur[li]\b|to have a host`, "https://example.com/alpha", "https://example.com/bravo"),
	newForm(`(tenant|principal|object|client)_id`, `[ug]uid`, "11111111-1111-1111-1111-111111111111", "22222222-2222-2222-2222-222222222222"),
	newForm(`rfc3339|date|at|timestamp|(creat|updat|modifi)[a-z]*_time`, `3339|timestamp`, "2040-01-01T00:00:00Z", "2041-01-01T00:00:00Z"),
	newForm(`create|read|update|delete|duration`, `duration`, "600s", "1200s"),
	newForm(`iso8601`, `8601`, "PT10M", "PT20M"),
	newForm(`base64`, `base-?64`, "YWxwaGE=", "YnJhdm8="),
	newForm(`account_id`, `account id`, "123456789012", "210987654321"),
	newForm(`email`, `e-?mail`, "alpha@example.com", "bravo@example.com"),
	newForm(`member`, `member`, "user:alpha@example.com", "user:bravo@example.com"),
	newForm(`region`, `region`, "us-east-1", "us-west-2"),
	newForm(`engine`, `engine `, "redis", "valkey"),
	newForm(`(?:engine|redis)_version`, `engine_version`, "7.0", "7.1"),
	newForm(`version`, `version`, "1.2.3", "1.3.4"),
	newForm(`(file|directory)_permission`, `file permission`, "0600", "0644"),
	newForm(`cron`, `HH:MM|24.hour`, "01:00", "02:00"),
	newForm(`boolean`, `boolean`, "true", "false"),
	newForm(`integer`, `integer|number|digit|quantit`, "1", "2"),
}

// guess returns samples for an attribute of which only the name is known.
func guess(name string) samples {
	s := samples{texts: plain, numbers: []int64{1, 2}}
	if i := slices.IndexFunc(forms, func(f *form) bool { return f.name().MatchString(name) }); i >= 0 {
		s.texts, s.tried = forms[i].texts, []*form{forms[i]}
	}
	return s
}

var (
	oneOf     = lazyRegexp(`(?is)(?:one of|valid values(?: are)?):? \[(.*?)\]`)
	quoted    = lazyRegexp(`"+\\?"?([^"\\]*)\\?"+`)
	lowest    = lazyRegexp(`(?:in the range \(|at least \(?|between )(-?\d+)`)
	exampleID = lazyRegexp(`(?m)^> (/\S+)$`)
	// A combination of arguments says nothing of their values.
	combination = lazyRegexp(`(?i)conflict|combination|missing required|must be specified|can be specified|were specified|unconfigurable`)
)

// amend changes the samples to meet a provider's complaint, and reports whether it could.
func (s *samples) amend(complaint string) bool {
	before := *s
	if m := oneOf().FindStringSubmatch(complaint); m != nil {
		s.choose(m[1])
	} else if m := exampleID().FindStringSubmatch(complaint); m != nil {
		s.texts = []string{m[1], m[1] + "2"}
	} else if m := lowest().FindStringSubmatch(complaint); m != nil {
		n, _ := strconv.ParseInt(m[1], 10, 64)
		n = max(n, 1)
		s.numbers = []int64{n, n + 1}
		if pad := int(n) - len(s.texts[0]); pad > 0 && pad < 200 {
			s.texts = []string{s.texts[0] + strings.Repeat("a", pad), s.texts[1] + strings.Repeat("a", pad)}
		}
	} else if i := slices.IndexFunc(forms, func(f *form) bool {
		return !slices.Contains(s.tried, f) && f.complaint().MatchString(complaint)
	}); i >= 0 {
		s.texts, s.tried = forms[i].texts, append(s.tried, forms[i])
	} else {
		s.texts = plain
	}
	return !slices.Equal(before.texts, s.texts) || !slices.Equal(before.numbers, s.numbers)
}

// choicesIn reads a printed list of the allowed values.
func choicesIn(list string) (texts []string) {
	for _, m := range quoted().FindAllStringSubmatch(strings.NewReplacer(`\"`, "", `""`, "").Replace(list), -1) {
		texts = append(texts, m[1])
	}
	if texts == nil {
		texts = strings.Fields(list)
	}
	// Some providers list them in the order of a map.
	slices.Sort(texts)
	return slices.Compact(texts)
}

// choose takes the samples from a printed list of the allowed values.
func (s *samples) choose(list string) {
	texts := choicesIn(list)
	if len(texts) == 0 {
		return
	}
	s.texts, s.closed = texts, true
	var numbers []int64
	for _, text := range s.texts {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && n != 0 {
			numbers = append(numbers, n)
		}
	}
	if len(numbers) > 1 {
		s.numbers = numbers
	}
	if len(s.texts) == 1 {
		s.texts, s.closed = append(s.texts, plain[1]), false
	}
}

func (f *field) sample(n int) cty.Value { return f.value(f.Type, n) }

// value returns the nth sample of a type. Collections have one element.
func (s samples) value(ty cty.Type, n int) cty.Value {
	switch {
	case ty == cty.Bool:
		return cty.BoolVal(n == 0)
	case ty == cty.Number:
		return cty.NumberIntVal(s.numbers[n%len(s.numbers)])
	case ty.IsCollectionType():
		return collection(ty, s.value(ty.ElementType(), n))
	case ty.IsObjectType():
		attrs := map[string]cty.Value{}
		for name, member := range ty.AttributeTypes() {
			attrs[name] = s.value(member, n)
		}
		return cty.ObjectVal(attrs)
	}
	return cty.StringVal(s.texts[n%len(s.texts)])
}

// collection returns a list, set or map of type ty.
func collection(ty cty.Type, elements ...cty.Value) cty.Value {
	switch empty := len(elements) == 0; {
	case ty.IsListType() && empty:
		return cty.ListValEmpty(ty.ElementType())
	case ty.IsListType():
		return cty.ListVal(elements)
	case ty.IsSetType() && empty:
		return cty.SetValEmpty(ty.ElementType())
	case ty.IsSetType():
		return cty.SetVal(elements)
	case empty:
		return cty.MapValEmpty(ty.ElementType())
	}
	byKey := map[string]cty.Value{}
	for i, v := range elements {
		byKey["key"+strconv.Itoa(i)] = v
	}
	return cty.MapVal(byKey)
}

// findSamples has the provider validate the samples until it accepts them, or
// no other is known.
func (s *study) findSamples() {
	s.root.walk(func(f *field) { f.samples = guess(f.name) })
	const rounds = 4
	for range rounds {
		all := settings{}
		for _, f := range s.attributes {
			all[f] = f.sample(0)
		}
		complaints, _ := s.provider.validate(s.resource, s.configuration(all))
		// Their order is that of a map, too.
		slices.SortFunc(complaints, func(a, b complaint) int { return strings.Compare(a.text, b.text) })
		amended := map[*field]bool{}
		for _, c := range complaints {
			switch f := s.subject(c); {
			case f == nil:
			case combination().MatchString(c.text):
				s.noteConflicts(f, c)
			case !amended[f]:
				amended[f] = f.amend(c.text)
			}
		}
		if !slices.Contains(slices.Collect(maps.Values(amended)), true) {
			return
		}
	}
}

func (s *study) noteConflicts(f *field, c complaint) {
	for _, other := range filter(s.attributes, namedBy(c)) {
		if other != f {
			f.conflicts, other.conflicts = append(f.conflicts, other), append(other.conflicts, f)
		}
	}
}

// subject returns the attribute that a complaint is about, or nil. The older
// SDK's paths stop at a set, but then its text has the name.
func (s *study) subject(c complaint) *field {
	f := s.root.find(c.path)
	if f.Block == nil {
		return f
	}
	text := strings.ReplaceAll(c.text, ".0.", ".")
	var best *field
	f.walk(func(m *field) {
		if m.Block == nil && strings.Contains(text, m.path) && (best == nil || len(m.path) > len(best.path)) {
			best = m
		}
	})
	return best
}
