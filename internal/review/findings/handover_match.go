package findings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/refgraph/refgraph/addrs"
	"github.com/refgraph/refgraph/internal/change"
	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/lang/eval"
	"github.com/refgraph/refgraph/internal/repo/roots"
	"github.com/refgraph/refgraph/internal/system/tables"
)

// A profile is a candidate with what tells it from others of its type.
type profile struct {
	*change.Candidate
	// values holds the identity of each argument, which is "" where that is not known.
	values map[string]string
	id     importID
	stage  []string
}

func profileOf(c *change.Candidate) *profile {
	p := &profile{Candidate: c, values: map[string]string{}, id: importIDOf(c.Instance), stage: wordsIn(c.Dir+" "+c.Environment, stageWords)}
	for name, v := range c.Instance.Arguments() {
		p.values[name] = ""
		if v.IsWhollyKnown() {
			p.values[name] = eval.Identity(v)
		}
	}
	return p
}

// written is equal for arguments that are spelt alike.
func (p *profile) written(argument string) string {
	return fingerprints(p.Instance.Tree.Declares(p.Instance.Object))[argument]
}

// A pairing is an instance that leaves a state and one that enters a state, which may be one object.
type pairing struct {
	old, new *profile
	// equal and unequal count the arguments that are known on both sides.
	equal, unequal int
	// otherObject holds the arguments that no object can change, and that differ.
	otherObject []string
	// isIdentified says that one such argument is equal, and mayBeOther that one is not known.
	isIdentified, mayBeOther bool
	id                       idVerdict
	// isOneOfSeveral says that what enters is paired with what leaves in other environments too.
	isOneOfSeveral bool
}

func pairingOf(old, new *profile) *pairing {
	x := &pairing{old: old, new: new, id: old.id.judge(new.ID)}
	compare := func(name string) {
		was, had := old.values[name]
		is, has := new.values[name]
		identifies := identifies(new.Instance, name)
		lacksValue := was != "" && has && is == ""
		switch {
		case identifies && lacksValue && x.keepsName() && old.written(name) == new.written(name):
			x.equal++
			x.isIdentified = true
		case had && was == "" || has && is == "":
			x.mayBeOther = x.mayBeOther || identifies
		case was == is:
			x.equal++
			x.isIdentified = x.isIdentified || identifies
		case identifies && had && has:
			x.otherObject = append(x.otherObject, name)
			x.unequal++
		default:
			x.unequal++
		}
	}
	for name := range old.values {
		compare(name)
	}
	for name := range new.values {
		if _, had := old.values[name]; !had {
			compare(name)
		}
	}
	slices.Sort(x.otherObject)
	return x
}

// identifies reports whether another value of an argument means another object.
func identifies(in *eval.Instance, argument string) bool {
	isName := slices.ContainsFunc(tables.ClaimsOf(in.Object.Type), func(on tables.ClaimOn) bool {
		return on.Thing.Section == tables.Names && slices.Contains(on.Key, argument)
	})
	field := in.Schema().Field(argument)
	if field == nil {
		return isName || argument == "name"
	}
	return isName || field.Replaces == schema.Always
}

func (x *pairing) isAnnounced() bool { return x.old.Announced && x.new.Announced }
func (x *pairing) isInOneRoot() bool { return x.old.Dir == x.new.Dir }

func (x *pairing) keepsName() bool {
	return plainName(x.old.Address.Name) == plainName(x.new.Address.Name) && x.old.Address.Key == x.new.Address.Key
}

// speaksForItself reports whether the values alone make the two one object.
func (x *pairing) speaksForItself() bool {
	if x.id == idFits {
		return true
	}
	isMostlyEqual := x.equal > 0 && x.equal >= x.unequal
	isNamedAlike := x.keepsName() || x.isIdentified || x.isAnnounced()
	return len(x.otherObject) == 0 && !x.mayBeOther && isMostlyEqual && isNamedAlike
}

// evidence is greater, from the left, for the likelier of two pairings.
func (x *pairing) evidence() []int {
	count := func(b bool) int {
		if b {
			return 1
		}
		return 0
	}
	from, to := strings.Split(x.old.Address.String(), "."), strings.Split(x.new.Address.String(), ".")
	slices.Reverse(from)
	slices.Reverse(to)
	return []int{
		count(x.old.Environment == x.new.Environment), count(slices.Equal(x.old.stage, x.new.stage)), count(x.id == idFits), count(x.speaksForItself()),
		count(x.isAnnounced()), count(x.isInOneRoot()), -len(x.otherObject), sharedStart(from, to), x.equal - x.unequal,
		sharedStart(strings.Split(x.old.Dir, "/"), strings.Split(x.new.Dir, "/")),
	}
}

func sharedStart(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// mayTrade reports whether, going by their names, an object can go from one run to another.
func mayTrade(old, new *profile) bool {
	if old.Dir == new.Dir {
		return old.Environment == new.Environment && !old.Announced
	}
	hasDefault := old.Environment == roots.DefaultEnvironment || new.Environment == roots.DefaultEnvironment
	if old.Environment != new.Environment && !hasDefault {
		return false
	}
	inOneStage := len(old.stage) == 0 || len(new.stage) == 0 || slices.Equal(old.stage, new.stage)
	return old.Announced && new.Announced || inOneStage && len(wordsIn(old.Dir+" "+new.Dir, exampleWords)) == 0
}

var exampleWords = slices.DeleteFunc(slices.Clone(sampleWords), func(word string) bool { return strings.HasPrefix(word, "module") })

// kinOf is equal for the candidates that can be one object.
func kinOf(c *change.Candidate) string {
	if c.Address.Kind == addrs.ModuleCall {
		return family(c.Instance.Tree.Declares(c.Instance.Object))
	}
	return c.Address.Type
}

// pairings returns those that are worth weighing.
func pairings(leaving, entering []*change.Candidate) (all []*pairing) {
	byKin := map[string][]*change.Candidate{}
	for _, c := range entering {
		byKin[kinOf(c)] = append(byKin[kinOf(c)], c)
	}
	for _, olds := range Grouped(leaving, kinOf) {
		news := byKin[kinOf(olds[0])]
		// Of very many, only those that keep their names are compared.
		class := func(*change.Candidate) string { return "" }
		if len(olds)*len(news) > maxCandidates/10 {
			class = func(c *change.Candidate) string { return config.NameOf(c.Address).String() + keysOf(c.Address) }
		}
		byClass := map[string][]*profile{}
		for _, c := range news {
			byClass[class(c)] = append(byClass[class(c)], profileOf(c))
		}
		for _, c := range olds {
			if len(byClass[class(c)]) == 0 {
				continue
			}
			old := profileOf(c)
			for _, new := range byClass[class(c)] {
				if !mayTrade(old, new) {
					continue
				}
				if x := pairingOf(old, new); x.speaksForItself() || x.keepsName() {
					all = append(all, x)
				}
			}
		}
	}
	return all
}

func keysOf(o addrs.Object) (keys string) {
	for _, call := range append(slices.Clone(o.Module), addrs.Call{Key: o.Key}) {
		if call.Key != nil {
			keys += call.Key.String()
		}
	}
	return keys
}

// excludes reports whether two pairings of what enters cannot both hold. They can where nothing tells
// which of a giver's environments the taker is run in, as it may then be run in each.
func (x *pairing) excludes(other *pairing) bool {
	isOtherEnvironment := x.old.Dir == other.old.Dir && x.old.Environment != other.old.Environment
	mayBeAny := x.new.Environment == roots.DefaultEnvironment && len(x.new.stage) == 0
	return !isOtherEnvironment || !mayBeAny || len(x.otherObject) > len(other.otherObject) || x.id != other.id
}

// match gives each instance its counterpart, the likeliest first, and returns the pairs that cross between roots.
func match(leaving, entering []*change.Candidate) (matched []*pairing) {
	all := pairings(leaving, entering)
	evidence := make(map[*pairing][]int, len(all))
	for _, x := range all {
		evidence[x] = x.evidence()
	}
	slices.SortStableFunc(all, func(a, b *pairing) int { return slices.Compare(evidence[b], evidence[a]) })
	pairsOf := map[*profile][]*pairing{}
	var crossing []*pairing
	for _, x := range all {
		if len(pairsOf[x.old]) > 0 || slices.ContainsFunc(pairsOf[x.new], x.excludes) {
			continue
		}
		pairsOf[x.old] = []*pairing{x}
		pairsOf[x.new] = append(pairsOf[x.new], x)
		for _, sharing := range pairsOf[x.new] {
			sharing.isOneOfSeveral = len(pairsOf[x.new]) > 1
		}
		if !x.isInOneRoot() {
			crossing = append(crossing, x)
		}
	}
	for _, between := range Grouped(crossing, func(x *pairing) string { return x.old.Dir + "\x00" + x.new.Dir }) {
		matched = append(matched, credible(between)...)
	}
	slices.SortFunc(matched, func(a, b *pairing) int {
		return cmp.Or(cmp.Compare(a.old.Dir, b.old.Dir), cmp.Compare(a.new.Dir, b.new.Dir), a.old.Address.Compare(b.old.Address), a.old.Compare(b.old.Run))
	})
	return matched
}

// credible returns all pairings between two roots where more speak for a hand-over than against it.
// Those that only keep their names then go along, which is how a mistyped one is seen. Otherwise it
// returns those for which a block is written, and nothing is known to the contrary.
func credible(between []*pairing) []*pairing {
	balance := 0
	for _, x := range between {
		if x.speaksForItself() {
			balance++
		} else if len(x.otherObject) > 0 {
			balance--
		}
	}
	if balance > 0 {
		return between
	}
	return slices.DeleteFunc(between, func(x *pairing) bool {
		hasBlock := x.new.Announced || x.old.Announced && x.old.Side.Root != nil
		keepsAddress := x.old.Address.Compare(x.new.Address) == 0
		isSupported := hasBlock && len(x.otherObject) == 0 || x.id == idFits || x.isAnnounced() && keepsAddress
		return !isSupported
	})
}
