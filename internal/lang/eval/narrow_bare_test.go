package eval

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestNarrowingEndsOnAnUnknownWithoutATerm(t *testing.T) {
	ev := New(nil, Options{})
	part := ev.selection(cty.DynamicVal, shape)
	if got := narrowed(part); TermOf(got) != TermOf(part) {
		t.Errorf("got %#v, want the selection itself", got)
	}
}
