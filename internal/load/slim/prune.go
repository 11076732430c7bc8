package slim

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
)

// Prune removes from a package's files every declaration that its exported ones
// do not reach, and every import that is then unused. It goes by names alone,
// which can only keep too much. nameOf gives the name of an imported package.
func Prune(files []*ast.File, nameOf func(importPath string) string) {
	p := pruner{
		declared: map[string][]declaration{},
		kept:     map[ast.Node]bool{},
		used:     map[qualifier]bool{},
	}
	p.index(files)
	for name := range p.declared {
		if token.IsExported(name) {
			p.reach(name)
		}
	}
	for len(p.queue) > 0 {
		last := len(p.queue) - 1
		d := p.queue[last]
		p.queue = p.queue[:last]
		if !p.kept[d.node] {
			p.kept[d.node] = true
			p.walk(d.file, d.node)
		}
	}
	for _, file := range files {
		p.sweep(file, nameOf)
	}
}

// A declaration is kept or dropped whole: a function, a type, a line of
// variables, or a group of constants, which iota ties together.
type declaration struct {
	file *ast.File
	node ast.Node
}

// A qualifier is a name before a dot, which may be that of an import.
type qualifier struct {
	file *ast.File
	name string
}

type pruner struct {
	declared map[string][]declaration // not reached yet; methods are under their type
	queue    []declaration
	kept     map[ast.Node]bool
	used     map[qualifier]bool
}

func (p *pruner) index(files []*ast.File) {
	var aliases []string
	methods := map[string]bool{}
	for _, file := range files {
		declare := func(name string, node ast.Node) {
			if name != "_" {
				p.declared[name] = append(p.declared[name], declaration{file, node})
			}
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				name := decl.Name.Name
				if decl.Recv.NumFields() > 0 {
					name = receiverName(decl.Recv.List[0].Type)
					methods[name] = true
				}
				declare(name, decl)
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					switch spec := spec.(type) {
					case *ast.TypeSpec:
						declare(spec.Name.Name, spec)
						if spec.Assign.IsValid() {
							aliases = append(aliases, spec.Name.Name)
						}
					case *ast.ValueSpec:
						var node ast.Node = spec
						if decl.Tok == token.CONST {
							node = decl
						} else if spec.Type != nil {
							spec.Values = nil
						}
						for _, name := range spec.Names {
							declare(name.Name, node)
						}
					}
				}
			}
		}
	}
	// A method declared on an alias belongs to a type of another name.
	for _, name := range aliases {
		if methods[name] {
			p.reach(name)
		}
	}
}

func receiverName(expr ast.Expr) string {
	for {
		switch e := ast.Unparen(expr).(type) {
		case *ast.Ident:
			return e.Name
		case *ast.StarExpr:
			expr = e.X
		case *ast.IndexExpr:
			expr = e.X
		case *ast.IndexListExpr:
			expr = e.X
		default:
			return "_"
		}
	}
}

func (p *pruner) reach(name string) {
	if decls, ok := p.declared[name]; ok {
		delete(p.declared, name)
		p.queue = append(p.queue, decls...)
	}
}

func (p *pruner) walk(file *ast.File, node ast.Node) {
	ast.Inspect(node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			p.reach(n.Name)
		case *ast.Field:
			p.walk(file, n.Type)
			return false
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok {
				p.used[qualifier{file, x.Name}] = true
			}
			p.walk(file, n.X)
			return false
		}
		return true
	})
}

func (p *pruner) sweep(file *ast.File, nameOf func(string) string) {
	file.Imports = slices.DeleteFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		path, _ := strconv.Unquote(spec.Path.Value)
		name := nameOf(path)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		p.kept[spec] = name == "." || p.used[qualifier{file, name}]
		return !p.kept[spec]
	})
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok == token.CONST {
			return !p.kept[decl]
		}
		group.Specs = slices.DeleteFunc(group.Specs, func(spec ast.Spec) bool { return !p.kept[spec] })
		return len(group.Specs) == 0
	})
}
