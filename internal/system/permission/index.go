package permission

import "slices"

// An index finds the rules that may bear on another, among very many.
type index struct {
	// byFrom holds rules by the names of their principal, and byPair by those of their resource too.
	byFrom map[string][]*rule
	byPair map[[2]string][]*rule
	// open holds, by principal, those whose resource may be one of another name.
	open map[string][]*rule
}

// whoever is the name of a principal under which every rule is found.
const whoever = ""

func indexOf(rules []*rule) *index {
	x := &index{map[string][]*rule{}, map[[2]string][]*rule{}, map[string][]*rule{}}
	for _, r := range rules {
		for _, from := range append(r.from[0].names(), whoever) {
			x.byFrom[from] = append(x.byFrom[from], r)
			if r.to[0].mayBeAnother() {
				x.open[from] = append(x.open[from], r)
				continue
			}
			for _, to := range slices.Concat(r.to[0].names(), r.to[0].inside) {
				x.byPair[[2]string{from, to}] = append(x.byPair[[2]string{from, to}], r)
			}
		}
	}
	return x
}

// names returns what the pattern is found by in an index.
func (p *pattern) names() []string {
	if p.key != "" {
		return []string{p.key, p.name}
	}
	return []string{p.name}
}

func (p *pattern) mayBeAnother() bool { return p.key == "" && hasWildcard(p.mayBe()) }

// near returns the rules that may meet r. Some may come twice.
func (x *index) near(r *rule) (found []*rule) {
	principals := append(r.from[0].names(), "*")
	if r.from[0].isEvery() {
		principals = []string{whoever}
	}
	for _, from := range principals {
		if r.to[0].mayBeAnother() {
			found = append(found, x.byFrom[from]...)
			continue
		}
		found = append(found, x.open[from]...)
		for _, to := range r.to[0].names() {
			found = append(found, x.byPair[[2]string{from, to}]...)
		}
		for _, scope := range r.to[0].inside {
			for _, other := range x.byPair[[2]string{from, scope}] {
				if slices.Contains(other.to[0].names(), scope) {
					found = append(found, other)
				}
			}
		}
	}
	return found
}
