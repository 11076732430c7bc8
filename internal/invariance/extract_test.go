package invariance

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/conflictlint/conflictlint/internal/kube"
)

// extractWrites moves each write into a helper that takes the client and the arguments.
func extractWrites(where place) func(*program) {
	return func(p *program) {
		p.replace(func(f *file, c *astutil.Cursor) ast.Node {
			write, ok := c.Node().(*ast.CallExpr)
			if !ok || !p.isWrite(write) {
				return nil
			}
			client, selectors := p.splitClient(write.Fun.(*ast.SelectorExpr))
			sig := p.info.TypeOf(write.Fun).(*types.Signature)
			var needed []types.Type
			for _, v := range slices.AppendSeq(slices.Collect(sig.Params().Variables()), sig.Results().Variables()) {
				needed = append(needed, v.Type())
			}
			if client != nil {
				needed = append(needed, p.info.TypeOf(client))
			}
			if slices.ContainsFunc(needed, func(t types.Type) bool { return !canSpell(t, f, where) }) || !p.chooses() {
				return nil
			}
			h := p.helperFile(f, where)
			params, args, results := h.forwarding(sig)
			callee := "c" + selectors
			if client == nil {
				callee = h.qualify(p.info.Uses[write.Fun.(*ast.SelectorExpr).Sel].Pkg()) + selectors
			} else {
				params = "c " + h.spell(p.info.TypeOf(client)) + ", " + params
				write.Args = append([]ast.Expr{client}, write.Args...)
			}
			write.Fun = h.add(f, fmt.Sprintf("(%s) (%s) { return %s(%s) }", params, results, callee, args))
			return nil
		})
	}
}

func (p *program) isWrite(c *ast.CallExpr) bool {
	fun, ok := c.Fun.(*ast.SelectorExpr)
	sig, isFunc := p.info.TypeOf(c.Fun).(*types.Signature)
	if !ok || !isFunc {
		return false
	}
	var recv types.Type
	if selection := p.info.Selections[fun]; selection != nil {
		recv = selection.Recv()
	}
	return kube.Classify(kube.SymbolOf(p.info.Uses[fun.Sel]), recv, sig).Verb.Writes()
}

// splitClient cuts the callee of a write after its client, which is nil for a
// function of a package. It spells out embedded fields, and leaves Status() with
// the write.
func (p *program) splitClient(fun *ast.SelectorExpr) (client ast.Expr, selectors string) {
	selectors = "." + fun.Sel.Name
	if inner, ok := fun.X.(*ast.CallExpr); ok {
		if status, ok := inner.Fun.(*ast.SelectorExpr); ok && status.Sel.Name == "Status" {
			fun, selectors = status, ".Status()"+selectors
		}
	}
	selection := p.info.Selections[fun]
	if selection == nil {
		return nil, selectors
	}
	client, t := fun.X, selection.Recv()
	for _, i := range selection.Index()[:len(selection.Index())-1] {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		field := t.Underlying().(*types.Struct).Field(i)
		if !firstParty(field.Pkg()) {
			break
		}
		client, t = &ast.SelectorExpr{X: client, Sel: ast.NewIdent(field.Name())}, field.Type()
		p.info.Types[client] = types.TypeAndValue{Type: t}
	}
	return client, selectors
}

// forwarding spells the parts of a function that passes its arguments on to one of type sig.
func (h *helperFile) forwarding(sig *types.Signature) (params, args, results string) {
	for i := range sig.Params().Len() {
		t, dots := sig.Params().At(i).Type(), ""
		if sig.Variadic() && i == sig.Params().Len()-1 {
			t, dots = t.(*types.Slice).Elem(), "..."
		}
		params += fmt.Sprintf("a%d %s%s, ", i, dots, h.spell(t))
		args += fmt.Sprintf("a%d%s, ", i, dots)
	}
	for result := range sig.Results().Variables() {
		results += h.spell(result.Type()) + ", "
	}
	return params, args, results
}

const apiErrors = "k8s.io/apimachinery/pkg/api/errors"

// extractTests moves each largest condition on one API error into a helper.
func extractTests(where place) func(*program) {
	return func(p *program) {
		for _, f := range p.files {
			astutil.Apply(f.File, func(c *astutil.Cursor) bool {
				e, ok := c.Node().(ast.Expr)
				if !ok {
					return true
				}
				test := errorTest{p: p}
				isValue := p.predicate(e) != nil
				body, isTest := test.spell(e)
				if isValue {
					body = test.ask(e)
				}
				if !isValue && (!isTest || test.library == nil) || !p.chooses() {
					return true
				}
				h := p.helperFile(f, where)
				helper := h.add(f, "(err error) bool { return "+strings.ReplaceAll(body, "$", h.qualify(test.library))+" }")
				if !isValue {
					helper = call(helper, test.subject)
				}
				c.Replace(helper)
				return false
			}, nil)
		}
	}
}

// predicate returns the function such as IsConflict that e names, or nil.
func (p *program) predicate(e ast.Expr) types.Object {
	if selector, ok := e.(*ast.SelectorExpr); ok && strings.HasPrefix(selector.Sel.Name, "Is") {
		if obj := p.info.Uses[selector.Sel]; obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == apiErrors {
			return obj
		}
	}
	return nil
}

// An errorTest is a condition made of predicates and nil tests on one variable.
type errorTest struct {
	p       *program
	subject *ast.Ident
	library *types.Package
}

// spell returns e with "err" for the variable and "$" for the predicates' package.
func (t *errorTest) spell(e ast.Expr) (string, bool) {
	switch e := e.(type) {
	case *ast.ParenExpr:
		inner, ok := t.spell(e.X)
		return "(" + inner + ")", ok
	case *ast.UnaryExpr:
		inner, ok := t.spell(e.X)
		return "!" + inner, ok && e.Op == token.NOT
	case *ast.CallExpr:
		if t.p.predicate(e.Fun) != nil && t.about(e.Args[0]) {
			return t.ask(e.Fun), true
		}
	case *ast.BinaryExpr:
		if t.p.info.Types[e.Y].IsNil() {
			return "err " + e.Op.String() + " nil", t.about(e.X)
		}
		left, leftOK := t.spell(e.X)
		right, rightOK := t.spell(e.Y)
		return left + " " + e.Op.String() + " " + right, leftOK && rightOK
	}
	return "", false
}

func (t *errorTest) ask(predicate ast.Expr) string {
	obj := t.p.predicate(predicate)
	t.library = obj.Pkg()
	return "$." + obj.Name() + "(err)"
}

func (t *errorTest) about(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	if ok && t.subject == nil {
		t.subject = id
	}
	return ok && t.p.isError(id) && id.Name == t.subject.Name
}
