package load

import (
	"fmt"
	"go/ast"
	"go/token"
)

// maxNesting bounds blocks within blocks. The time and memory of go/types and
// go/ssa grow with its square.
const maxNesting = 500

func (p *Package) checkNesting(files []*ast.File) *Failure {
	for _, file := range files {
		if pos := tooDeep(file); pos.IsValid() {
			message := fmt.Sprintf("blocks nest more than %d deep, which is conflictlint's limit", maxNesting)
			return p.fail(errorAt(p.universe.fset.Position(pos), message))
		}
	}
	return nil
}

func tooDeep(file *ast.File) token.Pos {
	var open []token.Pos // the ends of the enclosing blocks
	for node := range ast.Preorder(file) {
		block, ok := node.(*ast.BlockStmt)
		if !ok {
			continue
		}
		for len(open) > 0 && open[len(open)-1] <= block.Pos() {
			open = open[:len(open)-1]
		}
		if open = append(open, block.End()); len(open) > maxNesting {
			return block.Pos()
		}
	}
	return token.NoPos
}
