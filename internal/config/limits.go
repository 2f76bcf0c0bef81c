package config

// The limits on input.
const (
	MaxFileSize    = 64 << 20
	MaxNesting     = 500
	MaxModuleDepth = 64
	MaxModuleCalls = 100_000

	// maxChain bounds operators in one expression, which nest in the syntax tree
	// though not on the page.
	maxChain = 10_000
)

// A LimitError refuses input that is too large to analyse safely.
type LimitError struct {
	Where string // a file or an address
	Limit string // such as "500 levels of nesting"
}

func (e *LimitError) Error() string { return e.Where + ": over the limit of " + e.Limit }
