package syntax

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/conflictlint/conflictlint/internal/finding"
)

// Import is a package that new code needs, with the names to try for it.
type Import struct {
	Path  string
	Names []string
}

type newImport struct {
	file       *File
	path, name string
}

var apiVersion = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?$`)

// namesFor follows the custom of calling k8s.io/api/core/v1 corev1.
func namesFor(pkg *types.Package) []string {
	qualified := strings.NewReplacer("-", "", ".", "").Replace(path.Base(path.Dir(pkg.Path()))) + pkg.Name()
	switch {
	case !token.IsIdentifier(qualified):
		return []string{pkg.Name()}
	case apiVersion.MatchString(pkg.Name()):
		return []string{qualified}
	}
	return []string{pkg.Name(), qualified}
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}

// Import returns the name by which the code at the given node can use a
// package, and imports it if need be.
func (e *Editor) Import(f *File, at ast.Node, imp Import) string {
	for _, spec := range f.AST.Imports {
		if name := f.Info.PkgNameOf(spec); importPath(spec) == imp.Path && name != nil && f.Lookup(name.Name(), at.Pos()) == name {
			return name.Name()
		}
	}
	used := map[string]bool{}
	for _, added := range e.imports {
		if added.file == f && added.path == imp.Path {
			return added.name
		}
		used[added.name] = used[added.name] || added.file == f
	}
	name := firstFree(append(f.customaryNames(imp), imp.Names...), func(name string) bool {
		return !used[name] && !f.census().declared[name] && !e.taken[name] && f.Lookup(name, f.AST.Name.End()) == nil
	})
	e.imports = append(e.imports, newImport{f, imp.Path, name})
	return name
}

// customaryNames returns the alias that the package's other files use most.
func (f *File) customaryNames(imp Import) []string {
	counts, best := map[string]int{}, ""
	for _, file := range f.Files {
		for _, spec := range file.Imports {
			if importPath(spec) != imp.Path || spec.Name == nil || spec.Name.Name == "_" || spec.Name.Name == "." {
				continue
			}
			if counts[spec.Name.Name]++; counts[spec.Name.Name] > counts[best] {
				best = spec.Name.Name
			}
		}
	}
	if best == "" {
		return nil
	}
	return []string{best}
}

// importEdits adds and removes imports to suit the other edits of the file.
func (f *File) importEdits(others []finding.Edit, added []newImport) ([]finding.Edit, error) {
	gained, err := f.qualifiersGained(others)
	if err != nil {
		return nil, err
	}
	var edits []finding.Edit
	had := f.census().qualifiers
	for _, spec := range f.AST.Imports {
		if name := f.Info.PkgNameOf(spec); name != nil && had[name.Name()] > 0 && had[name.Name()]+gained[name.Name()] <= 0 {
			edits = append(edits, f.removeImport(spec))
		}
	}
	slices.SortFunc(added, func(a, b newImport) int { return strings.Compare(a.path, b.path) })
	for _, imp := range slices.Compact(added) {
		if had[imp.name]+gained[imp.name] > 0 {
			edits = append(edits, f.addImport(imp))
		}
	}
	return edits, nil
}

func (f *File) removeImport(spec *ast.ImportSpec) finding.Edit {
	var n ast.Node = spec
	if decl, ok := f.Parent(spec).(*ast.GenDecl); ok && !decl.Lparen.IsValid() {
		n = decl
	}
	start, end := f.Offset(n.Pos()), f.Offset(n.End())
	if f.beginsLine(n.Pos()) && f.endsLine(f.Finish(n)) {
		start, end = f.lineStart(start), f.nextLine(end)
	}
	// The last import of a group takes one blank line with it.
	above, below := f.lineStart(max(start-1, 0)), f.nextLine(end)
	previous, next := strings.TrimSpace(string(f.Src[above:start])), strings.TrimSpace(string(f.Src[end:below]))
	if previous == "" && (next == "" || next == ")") {
		start = above
	} else if strings.HasSuffix(previous, "(") && next == "" {
		end = below
	}
	return finding.Edit{File: f.Name, Start: start, End: end}
}

// addImport puts the import in order into the group whose paths are most like it.
func (f *File) addImport(imp newImport) finding.Edit {
	line := strconv.Quote(imp.path) + "\n"
	if imp.name != path.Base(imp.path) {
		line = imp.name + " " + line
	}
	insert := func(offset int, text string) finding.Edit {
		return finding.Edit{File: f.Name, Start: offset, End: offset, Text: f.withLineEnds(text)}
	}
	group := f.groupFor(imp.path)
	if len(group) == 0 {
		var last ast.Node = f.AST.Name
		if n := len(f.AST.Imports); n > 0 {
			last = f.Parent(f.AST.Imports[n-1])
		}
		return insert(f.nextLine(f.Offset(last.End())), "\nimport "+line)
	}
	first, last := group[0], group[len(group)-1]
	switch standard := IsStandard(imp.path); {
	case standard && !slices.ContainsFunc(group, func(s *ast.ImportSpec) bool { return IsStandard(importPath(s)) }):
		return insert(f.lineStart(f.Offset(f.Start(first))), "\t"+line+"\n")
	case !standard && IsStandard(importPath(first)) && IsStandard(importPath(last)):
		return insert(f.nextLine(f.Offset(last.End())), "\n\t"+line)
	}
	for _, spec := range group {
		if importPath(spec) > imp.path {
			return insert(f.lineStart(f.Offset(f.Start(spec))), "\t"+line)
		}
	}
	return insert(f.nextLine(f.Offset(last.End())), "\t"+line)
}

func (f *File) groupFor(path string) []*ast.ImportSpec {
	var groups [][]*ast.ImportSpec
	best, bestScore, previousLine := -1, -1, -1
	for _, spec := range f.AST.Imports {
		if !f.beginsLine(spec.Pos()) || !f.endsLine(f.Finish(spec)) {
			continue
		}
		if f.Line(f.Start(spec)) != previousLine+1 {
			groups = append(groups, nil)
		}
		previousLine = f.Line(spec.End())
		groups[len(groups)-1] = append(groups[len(groups)-1], spec)
		if score := likeness(path, importPath(spec)); score > bestScore {
			best, bestScore = len(groups)-1, score
		}
	}
	if best < 0 {
		return nil
	}
	return groups[best]
}

func likeness(a, b string) int {
	if IsStandard(a) != IsStandard(b) {
		return 0
	}
	if strings.Contains(a, "k8s.io/") != strings.Contains(b, "k8s.io/") {
		return 1
	}
	left, right := strings.Split(a, "/"), strings.Split(b, "/")
	n := 0
	for n < min(len(left), len(right)) && left[n] == right[n] {
		n++
	}
	return 2 + n
}

// IsStandard reports whether path is in the standard library.
func IsStandard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".")
}
