package fix

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/conflictlint/conflictlint/internal/fix/prove"
	"github.com/conflictlint/conflictlint/internal/fix/syntax"
)

// readFirst gives an object the stored resourceVersion before its Update.
func readFirst(r *rewriter) (string, error) {
	write := r.write()
	if write == nil || write.Object == nil || !strings.HasPrefix(write.Verb, "Update") || write.Verb == "UpdateScale" {
		return "", errShape
	}
	f, s := write.File, prove.SiteOf(write.File, write.Call)
	object := f.Root(write.Object)
	if s.Assign == nil && !is[*ast.ReturnStmt](s.Stmt) || s.Assign == nil && !runsFirst(s) {
		return "", errShape
	}
	created, err := createdBefore(s, object)
	if err != nil {
		return "", err
	}
	g, err := r.newGetter(write)
	if err != nil {
		return "", err
	}
	fail, err := r.readFailure(s)
	if err != nil {
		return "", err
	}
	g.nameObject(s.Stmt)
	current := r.Fresh(f, s.Stmt, "current", "stored")
	var read string
	if write.InPlace {
		read = lines(g.blank(current), ifThen("err := "+g.get(current)+"; err != nil", fail("err")))
	} else {
		name := "err"
		if v, ok := f.Scope(s.Stmt).Lookup(name).(*types.Var); !f.CanDeclare(s.Stmt, name) && (!ok || v.Pos() > s.Stmt.Pos() || s.Err != v && f.ReadAfter(s.Stmt, v)) {
			name = r.Fresh(f, s.Stmt, "getErr")
		}
		read = lines(current+", "+name+" := "+g.get(""), ifThen(name+" != nil", fail(name)))
	}
	version := g.meta(g.value(), "ResourceVersion")
	code := lines(read, version+" = "+g.meta(current, "ResourceVersion"))
	if strings.HasSuffix(version, "()") {
		code = lines(read, g.value()+".SetResourceVersion("+g.meta(current, "ResourceVersion")+")")
	}
	// An object that has a version must keep it, or it would overwrite others' changes.
	if !created && object != nil && !is[*ast.CompositeLit](syntax.Pointee(f.Resolve(syntax.Pointee(write.Object)))) {
		code = ifThen(version+` == ""`, code)
	}
	r.Insert(f, s.Stmt.Pos(), code+"\n")
	return "read the object's resourceVersion first", nil
}

// createdBefore reports whether the function tries to create object before it
// updates it. It declines if a Create could meet the version, which it refuses.
func createdBefore(s *prove.Site, object *types.Var) (bool, error) {
	f, created := s.File, false
	for call := range syntax.All[*ast.CallExpr](f.Decl(s.Call)) {
		request := prove.AsRequest(f, call)
		if object == nil || request == nil || request.Verb != "Create" || f.Root(request.Object) != object {
			continue
		}
		loop := f.Loop(s.Call)
		repeats := loop != nil && !syntax.Declares(loop, object) || !syntax.Declares(f.Func(s.Call).Node, object)
		if repeats || s.On(prove.NotFound).Reaches(call) {
			return false, errors.New("the object may be created afterwards, which a resourceVersion would break")
		}
		for earlier := range f.Earlier(s.Stmt) {
			created = created || earlier == prove.SiteOf(f, call).Stmt || earlier == ast.Stmt(prove.SiteOf(f, call).Assign)
		}
	}
	return created, nil
}

// readFailure returns how a failed read ends the work: as the write's failure
// does, where that can be used ahead of it.
func (r *rewriter) readFailure(s *prove.Site) (func(err string) string, error) {
	f, failed := s.File, s.On(prove.Forbidden)
	if testFor(s.On(prove.NotFound)) != nil {
		return nil, errors.New("the code expects the Update to find no object")
	}
	if block, ok := failed.Branch().(*ast.BlockStmt); ok && s.Err != nil && prove.Terminates(f, block) && f.Portable(block, s.Stmt.Pos(), s.Err) && !f.Commented(block) &&
		(failed.Fails() || f.Func(s.Call).ErrorResult() == nil) {
		return func(err string) string { return f.Renamed(syntax.Stmts(block.List).Block(), s.Err, err) }, nil
	}
	if f.Func(s.Call).ErrorResult() == nil || !failed.Fails() {
		return nil, errors.New("it is not clear what a failed read should do")
	}
	return func(err string) string { return r.failure(f, s.Stmt, err) }, nil
}

// lockPatch adds the optimistic lock to a patch of controller-runtime, or the
// version to one that is written as a map.
func lockPatch(r *rewriter) (string, error) {
	write := r.write()
	if write == nil {
		return "", errShape
	}
	if evidence := r.finding.Evidence; !evidence.Retry.Valid() && !evidence.Reconciled {
		return "", errors.New("nothing would retry the Conflict that a lock brings")
	}
	f := write.File
	i := slices.IndexFunc(write.Call.Args, func(arg ast.Expr) bool { return isPatch(f.Info.TypeOf(arg)) })
	if i < 0 {
		return "", errShape
	}
	const message = "lock the patch to the version that was read"
	patch := write.Call.Args[i]
	if v := f.Var(patch); v != nil && len(f.Refs(f.Decl(patch), v)) > 2 && write.InPlace {
		return "", errors.New("the patch is used more than once")
	}
	maker, _ := f.Resolve(patch).(*ast.CallExpr)
	name, _ := strings.CutPrefix(f.Called(maker), prove.RuntimeClient+".")
	switch name {
	case "MergeFrom", "StrategicMergeFrom", "MergeFromWithOptions":
		if maker.Ellipsis.IsValid() {
			return "", errShape
		}
		pkg := r.Import(f, maker, clientPkg)
		if name == "MergeFrom" {
			r.Replace(f, maker.Fun, pkg+".MergeFromWithOptions")
		}
		r.Insert(f, maker.Args[len(maker.Args)-1].End(), ", "+pkg+".MergeFromWithOptimisticLock{}")
		return message, nil
	case "RawPatch":
		maker, _ = f.Resolve(maker.Args[1]).(*ast.CallExpr)
	}
	if f.Called(maker) != "encoding/json.Marshal" {
		return "", errShape
	}
	return message, r.addVersion(f, maker, write)
}

// addVersion puts the version of the object that was read into the map that marshal takes.
func (r *rewriter) addVersion(f *syntax.File, marshal *ast.CallExpr, write *prove.Request) error {
	body, ok := f.Resolve(marshal.Args[0]).(*ast.CompositeLit)
	if !ok || !isAnyMap(f.Info.TypeOf(body)) {
		return errors.New("the patch is not written as a map")
	}
	rd := readBefore(f, f.Stmt(write.Call), write.Call)
	if rd == nil || !f.Visible(rd.object, body.Pos()) || !sameKind(write, rd) {
		return errShape
	}
	entry := `"resourceVersion": ` + rd.object.Name() + ".GetResourceVersion()"
	into := body
	if metadata := mapEntry(f, body, "metadata"); metadata == nil {
		entry = `"metadata": ` + f.Text(body.Type) + "{" + entry + "}"
	} else if into, ok = metadata.(*ast.CompositeLit); !ok || !isAnyMap(f.Info.TypeOf(into)) {
		return errShape
	}
	if len(into.Elts) > 0 && f.Line(into.Elts[0].Pos()) > f.Line(into.Lbrace) {
		r.Before(f, into.Elts[0], entry+",")
	} else {
		r.Insert(f, into.Lbrace+1, entry+", ")
	}
	return nil
}

func isAnyMap(t types.Type) bool {
	m, ok := t.Underlying().(*types.Map)
	return ok && types.IsInterface(m.Elem())
}

// mapEntry returns the value of a constant key in a map literal, or nil.
func mapEntry(f *syntax.File, lit *ast.CompositeLit, key string) ast.Expr {
	for _, element := range lit.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if name, _ := f.String(pair.Key); name == key {
				return pair.Value
			}
		}
	}
	return nil
}

// sameKind reports whether a read gives the kind of object that a patch is for.
func sameKind(patch *prove.Request, rd *read) bool {
	if patch.InPlace {
		return patch.File.Root(patch.Object) == rd.object
	}
	return types.Identical(prove.SiteOf(patch.File, patch.Call).Results()[0], rd.object.Type())
}
