package invariance

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/conflictlint/conflictlint/internal/kube"
)

// renameLocals renames parameters, results, receivers and local declarations.
func renameLocals(p *program) {
	p.rename(func(obj types.Object) bool { return obj.Parent() != nil && obj.Parent() != obj.Pkg().Scope() })
}

// renameDeclarations renames packages, what they declare, and unexported members.
// Exported members may serve an interface or an encoding.
func renameDeclarations(p *program) {
	p.rename(func(obj types.Object) bool {
		if field, ok := obj.(*types.Var); ok && field.Embedded() {
			return false
		}
		// wrong-predicate holds a predicate to what its name says.
		if _, ok := obj.(*types.Func); ok && kube.NamedClass(obj.Name()) != kube.Success {
			return false
		}
		return obj.Parent() == obj.Pkg().Scope() || obj.Parent() == nil && !obj.Exported()
	})
	names := map[string]string{}
	for _, f := range p.files {
		if f.Name.Name != "main" {
			if names[f.packagePath()] == "" {
				names[f.packagePath()] = p.freshName("p")
			}
			f.Name.Name = names[f.packagePath()]
		}
		for _, spec := range f.Imports {
			if name := p.info.PkgNameOf(spec); firstParty(name.Imported()) {
				spec.Name = ast.NewIdent(name.Name())
			}
		}
	}
}

// rename maps names and not objects, so that a method still matches its interface.
func (p *program) rename(wanted func(types.Object) bool) {
	names := map[string]string{"_": "_", "main": "main", "init": "init"}
	for _, f := range p.files {
		for node := range ast.Preorder(f.File) {
			id, ok := node.(*ast.Ident)
			if !ok {
				continue
			}
			obj := p.namesake(f, id)
			if _, isImport := obj.(*types.PkgName); obj == nil || isImport || !firstParty(obj.Pkg()) || !wanted(obj) {
				continue
			}
			if names[id.Name] == "" {
				names[id.Name] = id.Name
				if p.chooses() {
					names[id.Name] = p.freshName(map[bool]string{true: "N", false: "n"}[token.IsExported(id.Name)])
				}
			}
			id.Name = names[id.Name]
		}
	}
}

// namesake returns the object that gives id its name: for an embedded field that
// is its type, and for the variable of a type switch that of the first clause.
func (p *program) namesake(f *file, id *ast.Ident) types.Object {
	obj := p.info.ObjectOf(id)
	if field, ok := obj.(*types.Var); ok && field.Embedded() {
		t := field.Type()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if named, ok := t.(interface{ Obj() *types.TypeName }); ok {
			return named.Obj()
		}
	}
	if obj == nil && id != f.Name {
		for _, implicit := range p.info.Implicits {
			if implicit.Pos() == id.Pos() {
				return implicit
			}
		}
	}
	return obj
}

func aliasImports(p *program) {
	for _, f := range p.files {
		aliases := map[types.Object]string{}
		for _, spec := range f.Imports {
			if name := p.info.PkgNameOf(spec); name.Name() != "_" && name.Name() != "." && p.chooses() {
				aliases[name] = p.freshName("i")
				if spec.Name == nil {
					spec.Name = &ast.Ident{NamePos: spec.Pos()}
				}
				spec.Name.Name = aliases[name]
			}
		}
		for node := range ast.Preorder(f.File) {
			if id, ok := node.(*ast.Ident); ok && aliases[p.info.Uses[id]] != "" {
				id.Name = aliases[p.info.Uses[id]]
			}
		}
	}
}
