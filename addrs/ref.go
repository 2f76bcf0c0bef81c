package addrs

import "cmp"

// A Ref is a part of an object's value.
type Ref struct {
	Object Object
	Path   Path
}

// String prints r so that [Parse] returns it. A first step that could pass for
// an instance key, or for an object inside a module, is written .["like this"].
func (r Ref) String() string {
	b, path := r.Object.appendTo(make([]byte, 0, 96)), r.Path
	if len(path) == 0 || !r.Object.Kind.hasKey() || path[0] == (Shape{}) {
		return string(path.appendTo(b))
	}
	isCall := r.Object.Kind == ModuleCall
	name, _ := path[0].(Name)
	switch {
	case !isIdentifier(string(name)) || isCall && keywords[string(name)] != "":
		b = append(append(b, '.'), KeyOf(path[0]).String()...)
		path = path[1:]
	case isCall && len(path) > 1 && path[1] != (Shape{}):
		b = append(path[:1].appendTo(b), KeyOf(path[1]).String()...)
		path = path[2:]
	}
	return string(path.appendTo(b))
}

// Compare orders references by object, then by path.
func (r Ref) Compare(s Ref) int {
	return cmp.Or(r.Object.Compare(s.Object), r.Path.Compare(s.Path))
}

// Overlaps reports whether both the objects and the paths overlap.
func (r Ref) Overlaps(s Ref) bool {
	return r.Object.Overlaps(s.Object) && r.Path.Overlaps(s.Path)
}
