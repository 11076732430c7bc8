package e2e

// testdata/app builds with this module's go.mod, so `go mod tidy` must keep what it needs.
import _ "sigs.k8s.io/controller-runtime"
