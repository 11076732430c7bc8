// Package version names the running build. Release archives set the name at
// link time, and every other build takes it from what the go command recorded.
package version

import "runtime/debug"

// release is set with -ldflags "-X".
var release string

// String returns the version, such as "v1.2.0", or "devel" when the build has none.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
