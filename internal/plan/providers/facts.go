package providers

import (
	"cmp"
	"slices"
	"sync"

	"github.com/refgraph/refgraph/internal/config"
	"github.com/refgraph/refgraph/internal/config/schema"
	"github.com/refgraph/refgraph/internal/memo"
)

// Facts are those that hold for one root in one revision. They are safe for
// concurrent use. Nil Facts know only terraform_data.
type Facts struct {
	library      *Library
	config       *config.Config
	requirements func() func(source string) Requirement
	choices      memo.Map[string, []choice]
}

// For returns the facts of a root's providers, at the versions that its lock file
// or else its constraints give. With a nil root they are the newest.
func (l *Library) For(c *config.Config) *Facts {
	if l == nil {
		return nil
	}
	return &Facts{library: l, config: c, requirements: sync.OnceValue(func() func(string) Requirement { return requirementsOf(c) })}
}

// A Match says how near the version that was studied is to the one that a root runs.
type Match int

// The matches, the worst first.
const (
	NoFacts Match = iota
	// OtherMajor leaves of a type only its schema, with nothing required and no limits.
	OtherMajor
	SameMajor
	Exact
)

// A Basis says where the facts of a type come from.
type Basis struct {
	Match Match
	// Studied is the provider's exact version. It is "" with no facts, and for terraform_data.
	Studied string
	Learnt  bool
	// Later says that the root runs a later version than the one studied, or one
	// with more features, which may take what the facts lack or refuse.
	Later bool
}

// A choice is a table that may serve a root.
type choice struct {
	*versionTable
	Basis
}

// Resource returns the schema of a resource type with its facts, or nil where
// there are none. The source is as config.Module.ProviderSource gives it.
func (f *Facts) Resource(source, typ string) *schema.Block {
	b, _ := f.find(source, typ)
	return b
}

// Basis says where Resource finds a type.
func (f *Facts) Basis(source, typ string) Basis {
	_, basis := f.find(source, typ)
	return basis
}

func (f *Facts) find(source, typ string) (*schema.Block, Basis) {
	var noSchemas *schema.Set
	if b := noSchemas.Block(source, schema.Resource, typ); b != nil {
		return b, Basis{Match: Exact}
	}
	if f == nil {
		return nil, Basis{}
	}
	for _, c := range f.choices.Get(source, func() []choice { return f.choose(source) }) {
		read := c.block
		if c.Match == OtherMajor {
			read = c.hedged
		}
		if b := read(typ); b != nil {
			return b, c.Basis
		}
	}
	return nil, Basis{}
}

// choose orders a provider's tables, the best first.
func (f *Facts) choose(source string) (choices []choice) {
	tables := f.library.tablesOf(source)
	if len(tables) == 0 {
		return nil
	}
	last := unstudiedMajors[embeddedName(source)]
	for _, t := range tables {
		last = max(last, majorOf(t.version))
	}
	required := f.requirements()(source)
	major, exact := required.major(last), required.exact()
	for _, t := range tables {
		isAlias := source == googleBeta && !t.learnt
		basis := Basis{Match: SameMajor, Studied: t.version.Original(), Learnt: t.learnt, Later: isAlias || required.isAfter(t.version)}
		switch {
		case required.Unreadable || majorOf(t.version) != major:
			basis.Match = OtherMajor
		case exact != nil && exact.Equal(t.version) && !isAlias:
			basis.Match = Exact
		}
		choices = append(choices, choice{t, basis})
	}
	// A learnt table wins where its version may be the very one that the root runs.
	wins := func(c choice) int {
		if c.learnt && (c.Match == Exact || exact == nil && required.Constraints.Check(c.version)) {
			return 1
		}
		return 0
	}
	distance := func(c choice) int { return max(majorOf(c.version)-major, major-majorOf(c.version)) }
	slices.SortStableFunc(choices, func(a, b choice) int {
		if major < 0 {
			return b.version.Compare(a.version)
		}
		return cmp.Or(cmp.Compare(b.Match, a.Match), distance(a)-distance(b), wins(b)-wins(a))
	})
	return choices
}
