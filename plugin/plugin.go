// Package plugin registers conflictlint with golangci-lint.
package plugin

import _ "github.com/golangci/plugin-module-register/register"
