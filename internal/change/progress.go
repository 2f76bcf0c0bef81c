package change

import (
	"fmt"
	"sync/atomic"
)

// Progress says how far a comparison has come. It is safe for concurrent use.
type Progress struct {
	stage       atomic.Pointer[string]
	done, total atomic.Int32
}

// begin starts a stage that goes through so many roots.
func (p *Progress) begin(stage string, roots int) {
	p.done.Store(0)
	p.total.Store(int32(roots))
	p.stage.Store(&stage)
}

func (p *Progress) String() string {
	stage := p.stage.Load()
	if stage == nil {
		return "Finding roots"
	}
	return fmt.Sprintf("%s, %d of %d", *stage, p.done.Load(), p.total.Load())
}
