package kube

import (
	"strings"
)

// Class is a way in which a request ends.
type Class uint8

// The classes. Forbidden and Invalid are the permanent errors.
const (
	Success Class = iota
	Conflict
	AlreadyExists
	NotFound
	Forbidden
	Invalid
	// Timeout is the unknown outcome: the write may have been stored.
	Timeout
	// OtherClass is tested for by code, but never assumed.
	OtherClass
)

type classFacts struct {
	reason  string
	code    int64
	message string
}

var classes = [...]classFacts{
	Conflict: {"Conflict", 409, "Operation cannot be fulfilled on : the object has been modified; " +
		"please apply your changes to the latest version and try again"},
	AlreadyExists: {"AlreadyExists", 409, "already exists"},
	NotFound:      {"NotFound", 404, "not found"},
	Forbidden:     {"Forbidden", 403, "is forbidden: "},
	Invalid:       {"Invalid", 422, "is invalid: "},
	Timeout: {"Timeout", 504, "Timeout: request did not complete within the allotted timeout; i/o timeout; " +
		"unexpected EOF; connection reset by peer; etcdserver: request timed out"},
	OtherClass: {},
}

// String returns the class's metav1.StatusReason.
func (c Class) String() string { return classes[c].reason }

// Code returns the HTTP status.
func (c Class) Code() int64 { return classes[c].code }

// Is409 reports whether c is Conflict or AlreadyExists.
func (c Class) Is409() bool { return c == Conflict || c == AlreadyExists }

// Says reports whether the server's message for c contains text.
func (c Class) Says(text string) bool {
	return strings.Contains(strings.ToLower(classes[c].message), strings.ToLower(text))
}

// NamedClass returns the 409 that a predicate's name speaks of, or Success.
func NamedClass(name string) Class {
	switch name = strings.ToLower(name); {
	case strings.Contains(name, "alreadyexist"):
		return AlreadyExists
	case strings.Contains(name, "conflict"):
		return Conflict
	}
	return Success
}
