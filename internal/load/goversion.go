package load

import (
	"fmt"
	"go/ast"
	"go/scanner"
	"go/version"
	"runtime"
	"slices"
	"strings"
)

// goVersion returns the language version, or "" for the newest.
func (p *Package) goVersion() string {
	switch module := p.listed.Module; {
	case module == nil:
		return ""
	case module.GoVersion == "":
		return "go1.16"
	default:
		return "go" + module.GoVersion
	}
}

// fromNewerGo reports whether p is in the standard library of a Go release that
// the parser and the type checker in this program do not know.
func (p *Package) fromNewerGo() bool {
	return p.listed.Standard && newerThanBuild(p.universe.toolchain["GOVERSION"])
}

// dropUnreadableFunctions removes the functions that hold a syntax error, and
// returns the other errors. Such a function uses a newer language than the
// user's module does, as generic methods did, so that module does not call it.
func dropUnreadableFunctions(file *ast.File, errs scanner.ErrorList) scanner.ErrorList {
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		_, isFunction := decl.(*ast.FuncDecl)
		before := len(errs)
		errs = slices.DeleteFunc(errs, func(e *scanner.Error) bool {
			return isFunction && int(decl.Pos()-file.FileStart) <= e.Pos.Offset && e.Pos.Offset < int(decl.End()-file.FileStart)
		})
		return len(errs) < before
	})
	return errs
}

func newerThanBuild(goVersion string) bool {
	built := language(runtime.Version())
	return built != "" && version.Compare(language(goVersion), built) > 0
}

// language returns "go1.26" for "go1.26.8 X:nodwarf5", and "" for no release.
func language(goVersion string) string {
	release, _, _ := strings.Cut(goVersion, " ")
	return version.Lang(release)
}

func rebuildAdvice(needed string) string {
	return fmt.Sprintf("conflictlint was built with %s: build it again with %s or later", runtime.Version(), language(needed))
}
