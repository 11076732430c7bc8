// Package ir is the compact form of a package that the flow analysis runs on.
package ir

import "encoding/json"

// Package is immutable once built.
type Package struct{ Path string }

// Encode returns the same bytes for the same package.
func Encode(p *Package) []byte { b, _ := json.Marshal(p); return b }

// Decode reads what Encode wrote.
func Decode(data []byte) (*Package, error) { p := new(Package); return p, json.Unmarshal(data, p) }
