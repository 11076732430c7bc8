package fix

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

var errReadModifyWrite = errors.New("the new content depends on the old, so an equal object may be another writer's")

// adoptCreated carries on with the stored object after AlreadyExists, if it is the one asked for.
func adoptCreated(r *rewriter) (string, error) {
	write := r.write()
	if write == nil || write.Verb != "Create" || write.Object == nil {
		return "", errShape
	}
	if !r.callersAreKnown(write) {
		return "", errors.New("other callers of the helper that creates the object may rely on AlreadyExists")
	}
	return "on AlreadyExists, carry on with the stored object if it is the one asked for", r.adopt(write, prove.AlreadyExists)
}

// adoptUpdated carries on with the stored object after a Conflict, if it holds what was sent.
func adoptUpdated(r *rewriter) (string, error) {
	write := r.write()
	if write == nil || write.Verb != "Update" || write.Object == nil {
		return "", errShape
	}
	if recv, name := write.File.Method(write.Client); recv != nil && write.InPlace && (name == "Status" || name == "SubResource") {
		return "", errShape
	}
	if !isDesiredState(write) {
		return "", errReadModifyWrite
	}
	return "on Conflict, carry on with the stored object if it holds what was sent", r.adopt(write, prove.Conflict)
}

// callersAreKnown reports whether the function of the Create shows that it wants
// the object to exist, or has no caller that looks for AlreadyExists.
func (r *rewriter) callersAreKnown(write *prove.Request) bool {
	f := write.File
	decl, ok := f.Decl(write.Call).(*ast.FuncDecl)
	if !ok {
		return false
	}
	if file, at := r.program.At(r.finding.Span); file == f && syntax.Contains(decl, at) {
		return true
	}
	if file, retry := r.program.At(r.finding.Evidence.Retry); file == f && syntax.Contains(decl, retry) {
		return true
	}
	if prove.Finds(f, decl, func(q *prove.Request) bool {
		return q.Verb == "Get" && q.File == f && syntax.Contains(decl, q.Call) && q.Call.Pos() < write.Call.Pos()
	}) {
		return true
	}
	users, all := f.Users(decl)
	return all && !slices.ContainsFunc(users, func(user syntax.Ref) bool {
		return strings.Contains(user.File.Text(user.File.Decl(user.Ident)), "AlreadyExists")
	})
}

// isDesiredState reports whether what the function puts in the object is plainly
// independent of what the object held.
func isDesiredState(write *prove.Request) bool {
	f, object := write.File, write.File.Root(write.Object)
	value := syntax.Pointee(f.Resolve(syntax.Pointee(write.Object)))
	// No read in the function means that nothing was derived from one.
	if prove.Finds(f, f.Decl(write.Call), (*prove.Request).Reads) {
		return false
	}
	if is[*ast.CompositeLit](value) {
		return !mentionsObject(f, value, f.Info.TypeOf(write.Object))
	}
	source, method := f.Method(value)
	if method != "DeepCopy" {
		return false
	}
	for e := range syntax.All[ast.Expr](f.Decl(write.Call)) {
		if e.Pos() >= write.Call.Pos() || e == source || f.Var(e) != object && f.Text(e) != f.Text(source) {
			continue
		}
		assign, ok := f.Stmt(e).(*ast.AssignStmt)
		if !ok || e.Pos() > assign.TokPos || assign.Tok != token.ASSIGN && assign.Tok != token.DEFINE {
			return false
		}
	}
	return true
}

// mentionsObject reports whether n takes more than the identity from an object of type t.
func mentionsObject(f *syntax.File, n ast.Node, t types.Type) bool {
	for sel := range syntax.All[*ast.SelectorExpr](n) {
		if syntax.TypeName(f.Info.TypeOf(sel.X)) == syntax.TypeName(t) && !slices.Contains([]string{"Name", "Namespace", "UID", "ResourceVersion"}, sel.Sel.Name) {
			return true
		}
	}
	return false
}

func (r *rewriter) adopt(write *prove.Request, class prove.Class) error {
	f, s := write.File, prove.SiteOf(write.File, write.Call)
	if result := s.Result(); result != nil && f.Text(result) == f.Text(write.Object) {
		return errors.New("the write's result replaces the object that it would be compared with")
	}
	if len(write.Call.Args) > 3 || write.InPlace && len(write.Call.Args) > 2 && !strings.Contains(f.Text(write.Call.Args[2]), "FieldOwner") {
		return errShape
	}
	want, err := askedFor(write, class == prove.Conflict)
	if err != nil {
		return err
	}
	var verbs []string
	if len(want.defaulted) > 0 || want.whole {
		verbs = []string{"update"}
	}
	g, err := r.newGetter(write, verbs...)
	if err != nil {
		return err
	}
	g.nameObject(s.Stmt)
	return r.between(s, func(l lifted) string {
		return ifThen(r.is(f, s.Stmt, class, l.err), g.adoption(want, l))
	})
}

// adoption returns the code that reads the stored object and takes it if it is what was asked for.
func (g *getter) adoption(want *content, l lifted) string {
	f := g.File
	stored := g.Fresh(f, g.Call, "stored", "existing", "found")
	take := l.err + " = nil"
	if g.InPlace {
		target, value := g.overwrite(stored)
		take = target + ", " + l.err + " = " + value + ", nil"
	} else if l.result != "_" {
		take = l.result + ", " + l.err + " = " + stored + ", nil"
	}
	if len(want.defaulted) > 0 || want.whole {
		take = g.dryRun(want, stored, take)
	}
	holds := strings.Join(g.comparisons(want, stored), " &&\n")
	const comment = "// Carry on with the stored object only if it is live and is the one asked for."
	if g.InPlace {
		return lines(comment, g.blank(stored), ifThen(g.get(stored)+" == nil &&\n"+holds, take))
	}
	getErr := g.Fresh(f, g.Call, "getErr")
	return lines(comment, stored+", "+getErr+" := "+g.get(""), ifThen(getErr+" == nil &&\n"+holds, take))
}

func (g *getter) equal(a, b string) string {
	return g.Import(g.File, g.Call, equalityPkg) + ".Semantic.DeepEqual(" + a + ", " + b + ")"
}

func (g *getter) comparisons(want *content, stored string) []string {
	sent := g.value()
	conds := []string{g.meta(stored, "DeletionTimestamp") + " == nil"}
	if want.uid {
		conds = append(conds, g.meta(stored, "UID")+" == "+g.meta(sent, "UID"))
	}
	for _, field := range append([]string{"OwnerReferences"}, want.metadata...) {
		a, b := g.meta(stored, field), g.meta(sent, field)
		if slices.Contains(addedByServer[kindOf(g.File.Info.TypeOf(g.Object))], field) {
			labels := g.Import(g.File, g.Call, labelsPkg)
			conds = append(conds, labels+".SelectorFromValidatedSet("+b+").Matches("+labels+".Set("+a+"))")
		} else {
			conds = append(conds, g.equal(a, b))
		}
	}
	for _, leaf := range want.leaves {
		a, b := stored+leaf.path, sent+leaf.path
		switch leaf.test {
		case sameValue:
			conds = append(conds, a+" == "+b)
		case sameLength:
			conds = append(conds, "len("+a+") == len("+b+")")
		case present:
			conds = append(conds, a+" != nil")
		case deeplyEqual:
			conds = append(conds, g.equal(a, b))
		}
	}
	return conds
}

// dryRun returns the code that has the server fill in its defaults before the
// fields that have some are compared.
func (g *getter) dryRun(want *content, stored, take string) string {
	f := g.File
	probe := g.Fresh(f, g.Call, "defaulted", "probe")
	var conds []string
	for _, path := range want.defaulted {
		conds = append(conds, g.equal(stored+path, probe+path))
	}
	if want.whole {
		conds = append(conds, g.equal(stored+".Object", probe+".Object"))
	}
	head := lines("// A dry run fills in the server's defaults.", g.copyForDryRun(want, stored, probe))
	call := f.Text(g.Client) + ".Update(" + g.context() + probe + ", "
	if g.InPlace {
		return lines(head, ifThen(call+g.Import(f, g.Call, clientPkg)+".DryRunAll) == nil &&\n"+strings.Join(conds, " &&\n"), take))
	}
	meta, dryErr := g.Import(f, g.Call, metaV1Pkg), g.Fresh(f, g.Call, "dryErr")
	call += meta + ".UpdateOptions{DryRun: []string{" + meta + ".DryRunAll}})"
	return lines(head, probe+", "+dryErr+" := "+call, ifThen(dryErr+" == nil && "+strings.Join(conds, " &&\n"), take))
}

// copyForDryRun declares probe as what was sent, at the stored version. An
// unstructured object that code has built may hold values on which DeepCopy panics.
func (g *getter) copyForDryRun(want *content, stored, probe string) string {
	t := g.File.Info.TypeOf(g.Object)
	switch {
	case !isUnstructured(t):
		return lines(probe+" := "+g.value()+".DeepCopy()", probe+".ResourceVersion = "+stored+".ResourceVersion")
	case want.whole:
		key, value := g.Fresh(g.File, g.Call, "key", "field"), g.Fresh(g.File, g.Call, "value", "content")
		return lines(probe+" := &"+g.Type(g.File, g.Call, syntax.Deref(t))+"{Object: map[string]any{}}",
			"for "+key+", "+value+" := range "+g.value()+".Object {", probe+".Object["+key+"] = "+value, "}",
			probe+`.Object["metadata"] = `+stored+`.Object["metadata"]`)
	}
	code := probe + " := " + stored + ".DeepCopy()"
	for _, path := range want.defaulted {
		code = lines(code, probe+path+" = "+g.value()+path)
	}
	return code
}
