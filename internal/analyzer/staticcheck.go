package analyzer

import (
	"go/types"
	"runtime"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// calledByStaticcheck reports whether the driver is honnef.co/go/tools/lintcmd,
// which departs from go/analysis in two ways. A Pass does not name its driver.
func calledByStaticcheck() bool {
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for {
		frame, more := frames.Next()
		if strings.HasPrefix(frame.Function, "honnef.co/go/tools/lintcmd") {
			return true
		}
		if !more {
			return false
		}
	}
}

// exportFact avoids package facts under staticcheck, which hands them to every
// analyzer, and whose own analyzers panic on a type that they do not know.
func exportFact(pass *analysis.Pass, f *fact) {
	if !calledByStaticcheck() {
		pass.ExportPackageFact(f)
	} else if object := anchor(pass.Pkg); object != nil {
		pass.ExportObjectFact(object, f)
	}
}

// importFact returns an empty fact for a package that is not first-party.
func importFact(pass *analysis.Pass, pkg *types.Package) *fact {
	f := new(fact)
	if !pass.ImportPackageFact(pkg, f) {
		if object := anchor(pkg); object != nil {
			pass.ImportObjectFact(object, f)
		}
	}
	return f
}

// anchor picks the object that stands for a package, the same in its source and
// its export data. A type comes last, because its facts travel on with every API
// that mentions it. A package that exports nothing has none, and cannot be called.
func anchor(pkg *types.Package) types.Object {
	var lastType types.Object
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		if _, isType := object.(*types.TypeName); !isType {
			return object
		}
		lastType = object
	}
	return lastType
}
