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

// attempt is what an existing retry repeats.
type attempt struct {
	// Site is the call in the attempt that is, or leads to, the write.
	*prove.Site
	// helpers are the calls between the write and Site.
	helpers []*prove.Site
	// Either loop or library is set.
	loop    ast.Stmt
	library *prove.Site
}

// attempt locates the retry of the finding.
func (r *rewriter) attempt() (*attempt, error) {
	f, retry := r.program.At(r.finding.Evidence.Retry)
	if retry == nil {
		return nil, errShape
	}
	chain := r.chain()
	a := &attempt{library: prove.SiteOf(f, retry)}
	i := slices.IndexFunc(chain, func(s *prove.Site) bool { return s != nil && s.Call == retry }) - 1
	if loop, ok := retry.(ast.Stmt); ok && syntax.LoopBody(loop) != nil {
		a.loop = loop
	} else if a.library == nil {
		return nil, errShape
	}
	for j, s := range chain {
		if s != nil && s.File == f && s.Call != retry && syntax.Contains(retry, s.Call) {
			i = j
		}
	}
	if i < 0 || chain[i] == nil {
		return nil, errShape
	}
	a.Site, a.helpers = chain[i], chain[:i]
	if v := a.File.Var(a.Call.Fun); v != nil && v.Kind() == types.ParamVar {
		decl, _ := a.File.Decl(a.Call).(*ast.FuncDecl)
		if users, all := a.File.Users(decl); !all || len(users) > 1 {
			return nil, errors.New("the retry is in a helper that other code may share")
		}
	}
	return a, nil
}

// from reports whether the retry is a function of the library at path, in any major version.
func (a *attempt) from(path string) bool {
	if a.library == nil {
		return false
	}
	actual := syntax.PathOf(a.library.File.Callee(a.library.Call))
	return actual == path || strings.HasPrefix(actual, path+"/v")
}

const (
	backoffLibrary = "github.com/cenkalti/backoff"
	avastLibrary   = "github.com/avast/retry-go"
)

// libraryName returns the name by which the attempt's file can use the retry library.
func (r *rewriter) libraryName(a *attempt) string {
	pkg := a.library.File.Callee(a.library.Call).Pkg()
	return r.Import(a.File, a.Stmt, syntax.Import{Path: pkg.Path(), Names: []string{pkg.Name()}})
}

// closure returns the literal that the retry library runs, if the attempt is written in the call.
func (a *attempt) closure() *ast.FuncLit {
	lit, _ := a.File.Func(a.Call).Node.(*ast.FuncLit)
	if a.library == nil || lit == nil || a.File.Parent(lit) != ast.Node(a.library.Call) {
		return nil
	}
	return lit
}

// body returns all that one attempt runs.
func (a *attempt) body() *ast.BlockStmt {
	if a.loop != nil {
		return syntax.LoopBody(a.loop)
	}
	return a.File.Func(a.Call).Body
}

// guardCall returns the way to write a lifted call of client-go's retry so that
// the attempt's own error counts. head is the call up to its last argument.
func (r *rewriter) guardCall(s *prove.Site, head string) func(lifted) string {
	f, fn := s.File, s.Call.Args[len(s.Call.Args)-1]
	closure := r.Take(f, fn.Pos(), fn.End())
	return func(l lifted) string {
		return r.guarded(f, s.Stmt, closure, func(closure string) string { return head + closure + ")" }, l)
	}
}
