// Package typedata stores the declarations of one package.
//
// The export data of x/tools copies in every type that a package mentions, so
// each package that sees a Kubernetes clientset would carry megabytes, and
// writing them would cost more than checking the source. Here a type of another
// package is only a name. A package read from this form and one checked from
// source can therefore import each other, in any mix.
//
// The data is a sequence of unsigned varints, in this order:
//
//	strings   their lengths, then their bytes
//	imports   paths
//	packages  paths of all that are mentioned; 0 is the universe and 1 this one
//	foreign   package and name of each type of another package
//	headers   kind, name, file and type parameters of each object
//	bodies    their lengths, then each object's type, value or methods
package typedata

import "go/types"

var anyInterface = types.Universe.Lookup("any").Type().Underlying()

// Format changes with the encoding.
const Format = "typedata 1"

// The kinds of objects.
const (
	objectNamed = iota
	objectAlias
	objectFunc
	objectVar
	objectConst
)

// The kinds of types.
const (
	typeNone = iota
	typeBasic
	typeLocal
	typeForeign
	typeInstance
	typeParameter
	typePointer
	typeSlice
	typeArray
	typeMap
	typeChan
	typeSignature
	typeStruct
	typeInterface
	typeUnion
	typeAny // the interface behind any, which prints by that name
)

// The forms of constants.
const (
	valueBool = iota
	valueString
	valueInt
	valueRat
	valueFloat
	valueComplex
)
