// Package report writes the answers about one configuration for their readers:
// text for a terminal, and JSON for scripts.
package report

import "strconv"

// Count returns "1 resource" or "2 resources".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
