// Package review writes a review for its readers: JSON for scripts, text for a
// terminal, Markdown for a pull request, and annotations for its lines.
//
// It chooses only how much fits. What comes first, and what is taken together,
// is decided before.
package review
