// Package suggest finds what a mistyped name stood for, so that rule ids,
// settings and flags are all corrected in the same way.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName keeps the quadratic comparison away from pasted text.
const longestName = 64

// Nearest returns the candidate that is closest to name. One that contains name
// wins over one that is merely spelled alike.
func Nearest(name string, candidates []string) string {
	name = Normalize(name[:min(len(name), longestName)])
	nearest, least := "", 0
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(name, candidate)
		if len(name) >= 3 && strings.Contains(candidate, name) {
			distance -= longestName
		}
		if nearest == "" || distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest
}

// Normalize removes the differences that carry no meaning in a name: letter
// case, surrounding space, and "_" for "-".
func Normalize(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}
