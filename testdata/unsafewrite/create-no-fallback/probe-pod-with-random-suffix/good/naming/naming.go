package naming

import (
	"fmt"
	"strings"

	utilrand "k8s.io/apimachinery/pkg/util/rand"
)

// For returns a name that starts with base.
func For(base string) string {
	return fmt.Sprintf("%s-%s", strings.ToLower(base), utilrand.String(8))
}
