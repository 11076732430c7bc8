package load

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A listing is the go command's answer for one workspace.
type listing struct {
	Packages  []*listed // imports first
	toolchain toolchain
	prints    *fingerprints // nil without a cache
}

// listed is a package as `go list -json` prints it.
type listed struct {
	ImportPath, Name, Dir, ForTest    string
	Standard, DepOnly                 bool
	Match                             []string
	GoFiles, CgoFiles, IgnoredGoFiles []string
	CompiledGoFiles                   []string
	Imports                           []string
	ImportMap                         map[string]string
	Module                            *listedModule
	Error                             *struct{ Pos, Err string }
}

type listedModule struct {
	Path, Dir, GoVersion string
	Main                 bool
}

const listedFields = "ImportPath,Name,Dir,ForTest,Standard,DepOnly,Match,GoFiles,CgoFiles,IgnoredGoFiles,Imports,ImportMap,Module,Error"

func (p *listed) paths(names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		if paths[i] = name; !filepath.IsAbs(name) {
			paths[i] = p.Dir + string(filepath.Separator) + name
		}
	}
	return paths
}

// isTestMain reports whether p is the program that `go test` generates.
func (p *listed) isTestMain() bool {
	return p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test") && p.Match == nil && !p.DepOnly && p.ForTest == ""
}

// firstParty reports whether p is named, or lies outside GOROOT, the module
// cache and vendor.
func (w *workspace) firstParty(p *listed, t toolchain) bool {
	if !p.DepOnly || w.cfg.AllFirstParty {
		return true
	}
	return p.Dir != "" && !isInstalled(p, t) && !within(p.Dir, filepath.Join(w.dir(), "vendor"))
}

// isInstalled reports whether the go command, not the user, put p on the disk.
func isInstalled(p *listed, t toolchain) bool {
	return p.Standard || within(p.Dir, t["GOMODCACHE"]) && (p.Module == nil || !p.Module.Main)
}

func (w *workspace) sortedPatterns() []string { return slices.Sorted(maps.Keys(w.patterns)) }

func (w *workspace) listPackages(ctx context.Context) ([]*listed, error) {
	w.listed = true
	flags := []string{"-deps", "-json=" + listedFields}
	if w.cfg.Tests {
		flags = append(flags, "-test")
	}
	packages, err := w.goList(ctx, flags, w.sortedPatterns())
	return slices.DeleteFunc(packages, func(p *listed) bool { return w.cfg.Tests && p.isTestMain() }), err
}

func (w *workspace) goList(ctx context.Context, flags, patterns []string) ([]*listed, error) {
	args := slices.Concat([]string{"list", "-e"}, flags, w.buildFlags())
	if len(w.cfg.Overlay) > 0 {
		dir, err := os.MkdirTemp("", "conflictlint-overlay-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		flag, err := writeOverlay(dir, w.cfg.Overlay)
		if err != nil {
			return nil, err
		}
		args = append(args, flag)
	}
	output, err := w.runGo(ctx, slices.Concat(args, []string{"--"}, patterns)...)
	if err != nil {
		return nil, err
	}
	var packages []*listed
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		p := new(listed)
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}
