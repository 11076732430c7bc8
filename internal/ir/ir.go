// Package ir is the compact form of a package that the flow analysis runs on.
//
// It is go/ssa with the types reduced to the few traits that matter here. Unlike
// go/ssa it can be stored, so it travels in analysis facts and in the cache, and
// an importer can follow an error through a function of another package under
// its own assumptions, which no fixed summary would allow.
package ir

import (
	"sync"

	"github.com/conflictlint/conflictlint/internal/finding"
	"github.com/conflictlint/conflictlint/internal/kube"
)

// Package is immutable once built.
type Package struct {
	Path     string
	Imports  []string // the paths of the direct imports
	Funcs    []*Func
	Named    []Named
	Problems []finding.Problem

	// Memo holds what the analysis has worked out about the package, for its importers.
	Memo sync.Map

	indexOnce, requestsOnce sync.Once
	requests                bool
	index                   *Index
}

// Named is a declared type with the method set of its pointer.
type Named struct {
	Name    string
	Methods []Method
	Test    bool
}

// Method is a member of a method set.
type Method struct {
	Name string
	// Signature is a hash, or zero where type parameters make it vary.
	Signature uint32
	// Func is the ID of the body. It is empty in an interface.
	Func string
	// Promoted is set when an embedded field is the real receiver.
	Promoted bool
}

// Func is a function, a method or a function literal.
type Func struct {
	ID      string // as types.Func.FullName, with $n for a literal
	Name    string // the enclosing declaration, such as "Server.Start"
	Package string
	File    string
	Pos     Pos
	Recv    string // name of the enclosing declaration's receiver type
	Parent  string // ID of the function that holds this literal

	Test, Generated bool
	// Synthetic marks the wrapper behind a method value or a range-over-func body.
	Synthetic bool

	// Instrs starts with the parameters, the receiver first, and the free variables.
	Instrs       []Instr
	Params, Free int
	Results      []*Type
	Blocks       []Block
	// Statements are the for and range statements.
	Statements []Pos

	shapeOnce sync.Once
	shape     *Shape
}

// Pos is a range in the function's file.
type Pos struct{ Line, Col, EndLine, EndCol int32 }

// Contains reports whether q starts inside p.
func (p Pos) Contains(q Pos) bool {
	return (p.Line < q.Line || p.Line == q.Line && p.Col <= q.Col) &&
		(q.Line < p.EndLine || q.Line == p.EndLine && q.Col < p.EndCol)
}

// Span places p in the function's file.
func (f *Func) Span(p Pos) finding.Span {
	if p.Line == 0 {
		p = f.Pos
	}
	return finding.Span{File: f.File, Line: int(p.Line), Col: int(p.Col), EndLine: int(p.EndLine), EndCol: int(p.EndCol)}
}

// Block is the basic block Instrs[Start:End].
type Block struct {
	Start, End   Ref
	Succs, Preds []int32
}

// Ref indexes Func.Instrs.
type Ref = int32

// Instr is an instruction, or a value that needs none.
type Instr struct {
	Op    Op
	Flags Flags
	Block int32 // -1 outside the blocks
	// Index is the member of an Extract, the go/token operator of a Binary, or the channel count of a Select.
	Index int32
	Type  *Type
	Args  []Ref
	// Name is the text of a Const, or names a field, variable, global or function.
	Name string
	// Owner names the struct type of a field.
	Owner string
	Pos   Pos
	Call  *Call
}

// Op is the kind of an instruction.
type Op uint8

// The operations. Args are as in go/ssa unless a comment says otherwise.
const (
	Other Op = iota
	Param
	FreeVar
	Const
	Global
	FuncRef
	Alloc
	Load
	Store // address, value
	FieldAddr
	Field
	Elem // an element or its address: container, key
	Copy // a conversion or a reslicing
	Box  // a conversion to an interface
	Assert
	Extract
	Phi
	Binary
	Not
	List // a slice literal, or the variadic arguments of a call
	Make // a map, slice or channel
	Put  // map, key, value
	Closure
	CallOp
	Go
	Defer
	RunDefers
	Send
	Recv
	Select // the channels, then the values sent
	Next   // one step of a range over a map or string
	If
	Jump
	Return
	Panic
)

// Flags qualify an instruction.
type Flags uint8

const (
	// Zero marks the Const that is nil or a zero struct.
	Zero Flags = 1 << iota
	// CommaOK marks an Assert, Elem or Recv that yields a pair.
	CommaOK
	// Embedded marks an embedded field.
	Embedded
	// MergeKey marks a list field that a strategic patch merges.
	MergeKey
	// Blank marks a call whose error is assigned to the blank identifier.
	Blank
	// Blocking marks a Select with no default.
	Blocking
)

// Mode says how a call finds its callee.
type Mode uint8

const (
	// Static calls name their callee.
	Static Mode = iota
	// Invoke calls a method of the interface Args[0].
	Invoke
	// Dynamic calls the func value Args[0].
	Dynamic
	// Builtin calls one of Go's own functions.
	Builtin
)

// Call describes a CallOp, Go or Defer.
type Call struct {
	Mode   Mode
	Callee kube.Symbol // also for a call through a package-level variable
	// Interface holds the methods that the receiver of an Invoke has.
	Interface *Type
	// Model is kube.Lookup of Callee. It is not stored.
	Model   kube.Model
	Request kube.Request
	// Label names a request in the user's identifiers, and Subject its object.
	Label, Subject string
}

// Operands returns a call's arguments, the receiver first.
func (in *Instr) Operands() []Ref {
	if in.Call != nil && in.Call.Mode == Dynamic {
		return in.Args[1:]
	}
	return in.Args
}
