package addrs

import (
	"cmp"
	"slices"
	"strconv"
)

// A Step is one move into a value. Every case is comparable.
type Step interface {
	String() string
	rank() int
}

type (
	// Name selects an attribute or a map's element: .a and ["a"] are one step.
	Name string
	// Index selects an element of a sequence.
	Index int
	// Wildcard, written [*], stands for any Name or Index.
	Wildcard struct{}
	// Shape, written .#, is a value's keys, its length and whether it is null,
	// and none of its content. It can only end a path. The shape of a resource
	// or a module call is its set of instances.
	Shape struct{}
)

func (Shape) rank() int    { return 0 }
func (Index) rank() int    { return 1 }
func (Name) rank() int     { return 2 }
func (Wildcard) rank() int { return 3 }

func (Shape) String() string    { return ".#" }
func (Wildcard) String() string { return "[*]" }
func (i Index) String() string  { return IntKey(i).String() }

func (n Name) String() string {
	if isIdentifier(string(n)) {
		return "." + string(n)
	}
	return StringKey(n).String()
}

// A Path leads to a part of a value. The empty path is the whole value.
type Path []Step

func (p Path) String() string { return string(p.appendTo(make([]byte, 0, usualLength))) }

func (p Path) appendTo(b []byte) []byte {
	for _, s := range p {
		if n, ok := s.(Name); ok && isIdentifier(string(n)) {
			b = append(append(b, '.'), n...)
		} else {
			b = append(b, s.String()...)
		}
	}
	return b
}

// Join returns a new path: p, then more.
func (p Path) Join(more ...Step) Path { return slices.Concat(p, more) }

// Compare orders paths step by step, a prefix first.
func (p Path) Compare(q Path) int { return slices.CompareFunc(p, q, compareSteps) }

// Overlaps reports whether a change at one path can show at the other: one is a
// prefix of the other, where [0] matches ["0"] and ["00"], and [*] matches any step but .#.
func (p Path) Overlaps(q Path) bool {
	for i := range min(len(p), len(q)) {
		if !stepsOverlap(p[i], q[i]) {
			return false
		}
	}
	return true
}

func compareSteps(a, b Step) int {
	if c := cmp.Compare(a.rank(), b.rank()); c != 0 {
		return c
	}
	switch a := a.(type) {
	case Index:
		return cmp.Compare(a, b.(Index))
	case Name:
		return cmp.Compare(a, b.(Name))
	}
	return 0
}

func stepsOverlap(a, b Step) bool {
	if a.rank() > b.rank() {
		a, b = b, a
	}
	switch b := b.(type) {
	case Wildcard:
		return a != Shape{}
	case Name:
		if i, ok := a.(Index); ok {
			// A sequence takes any spelling of a number as its index.
			number, err := strconv.ParseFloat(string(b), 64)
			return err == nil && number == float64(i)
		}
	}
	return a == b
}
