package suggest

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/refgraph/refgraph/internal/repo/roots"
)

// maxEnvironments is how many are proposed for a root. More are unlikely to be ways to run it.
const maxEnvironments = 64

// An environment is one that is proposed. A variable that it lacks stays unknown.
type environment struct {
	name   string
	values map[string]value
}

// take keeps, of the runs that reach the root, the values that it reads and that may be copied.
// Its own projects win over pipelines, and pipelines that mention Terraform over the others.
func (r *root) take(runs []run) {
	for _, one := range runs {
		if !one.reaches(r.dir) {
			continue
		}
		read := map[string]value{}
		for name, v := range one.values {
			if variable := r.variables[name]; variable != nil && !variable.isSecret && isFitToCopy(v.text) {
				read[name] = v
			}
		}
		if len(read) > 0 {
			one.values = read
			r.runs = append(r.runs, one)
		}
	}
	for _, isBetter := range []func(run) bool{func(one run) bool { return one.isProject }, func(one run) bool { return one.runsTerraform }} {
		if slices.ContainsFunc(r.runs, isBetter) {
			r.runs = slices.DeleteFunc(r.runs, func(one run) bool { return !isBetter(one) })
		}
	}
	r.hasProjects = len(r.runs) > 0 && r.runs[0].isProject
}

// given returns the distinct values that runs give a variable.
func (r *root) given(name string) (values []value) {
	for _, one := range r.runs {
		if v, ok := one.values[name]; ok && !holds(values, v.text) {
			values = append(values, v)
		}
	}
	return values
}

func holds(values []value, text string) bool {
	return slices.ContainsFunc(values, func(v value) bool { return v.text == text })
}

func (r *root) names() []string { return slices.Sorted(maps.Keys(r.variables)) }

// findInPaths finds the variables whose value is a folder above the root, as in env/production/app.
// It takes two such folders side by side, and then holds for the roots in their siblings too.
func findInPaths(all []*root) {
	type place struct{ variable, parent string }
	folders := map[place]map[string]bool{}
	each := func(visit func(r *root, at place, segment int, folder string)) {
		for _, r := range all {
			segments := strings.Split(r.path, "/")
			for _, name := range r.names() {
				for i, folder := range segments {
					visit(r, place{name, strings.Join(segments[:i], "/")}, i+1, folder)
				}
			}
		}
	}
	each(func(r *root, at place, _ int, folder string) {
		v := r.variables[at.variable]
		if holds(r.given(at.variable), folder) || !v.isInput && v.hasPick(folder) {
			folders[at] = merged(folders[at], map[string]bool{folder: true})
		}
	})
	each(func(r *root, at place, segment int, folder string) {
		v := r.variables[at.variable]
		isSet := !v.isInput || len(r.given(at.variable)) > 0
		if len(folders[at]) >= 2 && v.segment == 0 && isSet && !r.hasProjects {
			v.segment = segment
			r.runs = slices.DeleteFunc(r.runs, func(one run) bool {
				given, ok := one.values[at.variable]
				return ok && given.text != folder
			})
		}
	})
}

// propose decides the root's environments.
func (r *root) propose() {
	ways := r.distinctRuns()
	main := r.mainVariable()
	isSetByProjects := r.hasProjects && len(r.given(main)) > 0
	if main != "" && !isSetByProjects {
		ways = r.withPicks(ways, main)
	}
	switch {
	case len(ways) == 0 || len(ways) > maxEnvironments:
	case len(r.inferred) > 0:
		r.environments = r.matched(ways)
	default:
		r.environments = named(ways, main)
	}
}

// distinctRuns returns the values of the runs, less those that another has all of.
func (r *root) distinctRuns() (ways []map[string]value) {
	covers := func(more, less map[string]value) bool {
		return !slices.ContainsFunc(slices.Collect(maps.Keys(less)), func(name string) bool { return more[name].text != less[name].text })
	}
	for _, one := range r.runs {
		values := maps.Clone(one.values)
		maps.DeleteFunc(values, func(name string, _ value) bool { return r.variables[name].segment > 0 })
		if len(values) > 0 && len(ways) <= maxEnvironments && !slices.ContainsFunc(ways, func(other map[string]value) bool { return covers(other, values) }) {
			ways = append(slices.DeleteFunc(ways, func(other map[string]value) bool { return covers(values, other) }), values)
		}
	}
	return ways
}

// mainVariable returns the one whose values in the source count as environments, or "".
// Taking those of several would multiply environments that nobody runs.
func (r *root) mainVariable() (main string) {
	most := 0
	for _, name := range r.names() {
		v := r.variables[name]
		given := r.given(name)
		isSwitch := slices.ContainsFunc(slices.Concat(v.picks, given), func(pick value) bool { return isBool(pick.text) })
		if len(v.picks) == 0 || v.segment > 0 || isSwitch || v.isInput && len(given) == 0 {
			continue
		}
		if score := len(v.picks) + maxEnvironments*len(given); score > most {
			main = name
			most = score
		}
	}
	return main
}

func isBool(text string) bool {
	return slices.Contains([]string{"true", "false", "yes", "no", "on", "off", "0", "1"}, strings.ToLower(text))
}

// withPicks adds a way for each value in the source that no run has. Where the variable
// may have others, and no run has one, it adds one for those too.
func (r *root) withPicks(ways []map[string]value, main string) []map[string]value {
	v, given := r.variables[main], r.given(main)
	if len(given) == 0 && len(ways) > 1 {
		return ways // nothing says which value goes with which run
	}
	shared := sharedBy(ways)
	if len(given) == 0 {
		ways = nil
	}
	delete(shared, main)
	for _, pick := range v.picks {
		if !holds(given, pick.text) {
			ways = append(ways, merged(shared, map[string]value{main: pick}))
		}
	}
	picksNothing := func(other value) bool { return !v.hasPick(other.text) }
	switch {
	case v.mustPick || slices.ContainsFunc(given, picksNothing):
		return ways
	case v.fallback.text != "" && picksNothing(v.fallback):
		shared[main] = v.fallback
	case main == workspace:
		return ways // the source names the default one itself
	}
	return append(ways, shared)
}

// sharedBy returns a new map of the values that all of some ways have.
func sharedBy(ways []map[string]value) map[string]value {
	if len(ways) == 0 {
		return map[string]value{}
	}
	shared := maps.Clone(ways[0])
	maps.DeleteFunc(shared, func(name string, v value) bool {
		return slices.ContainsFunc(ways, func(other map[string]value) bool { return other[name].text != v.text })
	})
	return shared
}

// named names each way by as few of its values as tell it from the others.
func named(ways []map[string]value, main string) []environment {
	environments := make([]environment, len(ways))
	for i, values := range ways {
		environments[i].values = values
	}
	counts := map[string]int{}
	for _, values := range ways {
		for name := range values {
			counts[name] = countValues(ways, name)
		}
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		isMain := func(name string) int { return slices.Index([]string{main, workspace}, name) }
		return cmp.Or(cmp.Compare(min(isMain(b), 0), min(isMain(a), 0)), cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	for _, name := range names {
		isAlone := len(ways) == 1 && (name == main || name == workspace)
		if counts[name] == 1 && !isAlone {
			continue
		}
		before := slices.Clone(environments)
		for i, e := range before {
			isTwin := func(other environment) bool {
				return other.name == e.name && other.values[name].text != e.values[name].text
			}
			if e.name == "" && isAlone || slices.ContainsFunc(before, isTwin) {
				environments[i].name = strings.Trim(e.name+"-"+e.values[name].text, "-")
			}
		}
	}
	isTaken := map[string]bool{}
	for i, e := range environments {
		first := cmp.Or(e.name, roots.DefaultEnvironment)
		environments[i].name = first
		for n := 2; isTaken[environments[i].name]; n++ {
			environments[i].name = first + "-" + strconv.Itoa(n)
		}
		isTaken[environments[i].name] = true
	}
	slices.SortFunc(environments, func(a, b environment) int { return cmp.Compare(a.name, b.name) })
	return environments
}

// countValues counts the lack of a value as one.
func countValues(ways []map[string]value, name string) int {
	texts := map[string]bool{}
	for _, values := range ways {
		texts[values[name].text] = true
	}
	return len(texts)
}

// matched gives each inferred environment the one way that has its name among its values' words.
// To name other environments would take the root's var files away.
func (r *root) matched(ways []map[string]value) (environments []environment) {
	shared := sharedBy(ways)
	maps.DeleteFunc(shared, func(name string, v value) bool {
		namesOne := slices.ContainsFunc(r.inferred, func(environment string) bool { return hasWords(v.text, environment) })
		return namesOne || name == workspace || len(r.given(name)) == 0
	})
	for _, name := range r.inferred {
		e := environment{name, shared}
		isNamed := func(text, name string) bool { return text == name }
		// A name that is part of a longer one, such as prod of prod-eu, leaves that one's values alone.
		isOwn := func(text, name string) bool {
			isCloser := func(other string) bool { return other != name && hasWords(other, name) && hasWords(text, other) }
			return hasWords(text, name) && !slices.ContainsFunc(r.inferred, isCloser)
		}
		for _, fits := range []func(text, name string) bool{isOwn, isNamed} {
			fitting := slices.DeleteFunc(slices.Clone(ways), func(values map[string]value) bool {
				return !slices.ContainsFunc(slices.Collect(maps.Values(values)), func(v value) bool { return fits(v.text, name) })
			})
			if len(fitting) > 0 {
				e.values = sharedBy(fitting)
			}
		}
		environments = append(environments, e)
	}
	return environments
}

// hasWords reports whether a text holds the words of a name, as app-production does production.
func hasWords(text, name string) bool {
	spaced := func(s string) string {
		return " " + strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
	}
	return strings.Contains(spaced(text), spaced(name))
}
