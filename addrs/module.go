package addrs

import (
	"cmp"
	"slices"
)

// A Call is one step down the tree of modules.
type Call struct {
	Name string
	Key  InstanceKey
}

// A Module is the chain of calls that leads to a module or, with keys, to one
// of its instances. The root module is the empty chain.
type Module []Call

// Child returns the module that m calls by name.
func (m Module) Child(name string, key InstanceKey) Module {
	return slices.Concat(m, Module{{name, key}})
}

// String returns "module.a[0].module.b", or "" for the root.
func (m Module) String() string { return string(m.appendTo(make([]byte, 0, usualLength))) }

func (m Module) appendTo(b []byte) []byte {
	for i, c := range m {
		if i > 0 {
			b = append(b, '.')
		}
		b = append(append(b, "module."...), label(c.Name)...)
		if c.Key != nil {
			b = append(b, c.Key.String()...)
		}
	}
	return b
}

// Compare orders a module before its children, and siblings by name and key.
func (m Module) Compare(n Module) int {
	return slices.CompareFunc(m, n, func(a, b Call) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), compareKeys(a.Key, b.Key))
	})
}

// Contains reports whether n can be m or a module below it. A call without a
// key stands for all its instances.
func (m Module) Contains(n Module) bool {
	return len(m) <= len(n) && slices.EqualFunc(m, n[:len(m)], func(a, b Call) bool {
		return a.Name == b.Name && keysOverlap(a.Key, b.Key)
	})
}
