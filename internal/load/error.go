package load

import (
	"cmp"
	"fmt"
	"go/token"
	"regexp"
	"strconv"
)

// Error is a reason why a pattern, a module or a package could not be loaded.
type Error struct {
	Package   string // import path; empty for a pattern or a module
	File      string // absolute; empty if there is no place
	Line, Col int    // 0 if unknown
	Message   string // without the place; may have several lines
}

// Error starts with the place, or else with the package.
func (e Error) Error() string {
	switch {
	case e.File != "" && e.Col > 0:
		return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Col, e.Message)
	case e.File != "" && e.Line > 0:
		return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
	case e.File != "":
		return e.File + ": " + e.Message
	case e.Package != "":
		return e.Package + ": " + e.Message
	}
	return e.Message
}

// Compare orders errors by package, place and message.
func (e Error) Compare(o Error) int {
	return cmp.Or(cmp.Compare(e.Package, o.Package), cmp.Compare(e.File, o.File),
		cmp.Compare(e.Line, o.Line), cmp.Compare(e.Col, o.Col), cmp.Compare(e.Message, o.Message))
}

var positionPattern = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

// parseError reads a position of the form file:line:col, relative to dir.
func parseError(dir, position, message string) Error {
	e := Error{Message: message}
	if m := positionPattern.FindStringSubmatch(position); m != nil {
		e.File = absolute(dir, m[1])
		e.Line, _ = strconv.Atoi(m[2])
		e.Col, _ = strconv.Atoi(m[3])
	}
	return e
}

func errorAt(position token.Position, message string) Error {
	return Error{File: position.Filename, Line: position.Line, Col: position.Column, Message: message}
}
