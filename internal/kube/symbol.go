package kube

import (
	"go/types"
	"strings"
)

// Symbol names a function, a method or a package-level variable.
type Symbol struct {
	Package string
	Recv    string // the receiver's type, without package, star or type arguments
	Name    string
}

// SymbolOf names obj.
func SymbolOf(obj types.Object) Symbol {
	s := Symbol{Package: packagePath(obj.Pkg()), Name: obj.Name()}
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		name := TypeName(fn.Signature().Recv().Type())
		s.Recv = name[strings.LastIndexByte(name, '.')+1:]
	}
	return s
}

// ParseSymbol reads a name in the form of types.Func.FullName.
func ParseSymbol(full string) Symbol {
	cut := func(s string) (string, string) {
		i := strings.LastIndexByte(s, '.')
		return s[:max(i, 0)], s[i+1:]
	}
	owner, name := cut(full)
	if !strings.HasPrefix(owner, "(") {
		return Symbol{Package: owner, Name: name}
	}
	owner, _, _ = strings.Cut(strings.Trim(owner, "(*)"), "[")
	path, recv := cut(owner)
	return Symbol{Package: path, Recv: recv, Name: name}
}

// Short names s as a user would say it.
func (s Symbol) Short() string {
	if s.Recv != "" {
		return s.Recv + "." + s.Name
	}
	return s.Name
}

// TypeName returns "path.Name" of a declared type or of a pointer to one, and otherwise "".
func TypeName(t types.Type) string {
	t = types.Unalias(t)
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	named, ok := t.(*types.Named)
	if !ok {
		return ""
	}
	if named.Obj().Pkg() == nil {
		return named.Obj().Name()
	}
	return packagePath(named.Obj().Pkg()) + "." + named.Obj().Name()
}

func packagePath(pkg *types.Package) string {
	if pkg == nil {
		return ""
	}
	path := pkg.Path()
	if i := strings.LastIndex(path, "/vendor/"); i >= 0 {
		return path[i+len("/vendor/"):]
	}
	return path
}

// unversioned drops a major version from an import path.
func unversioned(path string) string {
	i := strings.LastIndex(path, "/v")
	if i < 0 || i+2 == len(path) || strings.Trim(path[i+2:], "0123456789") != "" || strings.HasPrefix(path, "k8s.io/api") {
		return path
	}
	return path[:i]
}
