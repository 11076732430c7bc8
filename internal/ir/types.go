package ir

import (
	"hash/maphash"
	"slices"
	"strings"
)

// Kind is the shape of a type.
type Kind uint8

// The kinds.
const (
	Opaque Kind = iota
	Bool
	Int
	String
	Struct
	Slice
	Map
	Chan
	Function
	Interface
	Pointer
	Tuple
)

// Type is what the analysis knows of a Go type.
type Type struct {
	// Name is "path.Name" of the declared type, or of the one that a pointer points to.
	Name string
	Kind Kind
	// Error is set when the type implements error, and Unwraps when errors.As can see through it.
	Error, Unwraps bool
	// Object is set for Kubernetes objects and lists, and for pointers and interfaces to them.
	Object bool
	// Elems holds the element of a pointer or container, or the members of a tuple.
	Elems []*Type
	// Methods is filled for the interfaces that are invoked.
	Methods []Method
}

// NoType stands for the type of an instruction that yields nothing.
var NoType = &Type{}

// Elem returns the element type.
func (t *Type) Elem() *Type {
	if len(t.Elems) == 0 {
		return NoType
	}
	return t.Elems[0]
}

// Members returns the types of a call's results.
func (t *Type) Members() []*Type {
	if t.Kind == Tuple {
		return t.Elems
	}
	return []*Type{t}
}

// Short returns the name without its package.
func (t *Type) Short() string { return ShortName(t.Name) }

// ShortName drops the package from "path.Name".
func ShortName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// ErrorIndex returns the place of the last error among types, or -1.
func ErrorIndex(types []*Type) int {
	for i, t := range slices.Backward(types) {
		if t.Error {
			return i
		}
	}
	return -1
}

// MethodSet is a hash of the names and signatures of an interface's methods.
func (t *Type) MethodSet() uint64 {
	var sum uint64
	for _, method := range t.Methods {
		sum += maphash.Comparable(hashSeed, method)
	}
	return sum
}
