package kerr

import (
	"fmt"
)

// Ignore returns nil if one of the tests accepts err.
func Ignore[F ~func(error) bool](err error, tests ...F) error {
	if err == nil {
		return nil
	}
	for _, accepts := range tests {
		if accepts(err) {
			return nil
		}
	}
	return fmt.Errorf("api call: %w", err)
}
