package load

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/conflictlint/conflictlint/internal/cache"
)

// snapshotFormat changes with the meaning of anything in a snapshot, which
// includes what slim.Strip returns.
const snapshotFormat = "snapshot 1"

// A snapshot is a listing with the state of the files that it came from.
type snapshot struct {
	Packages []*listed
	// Inputs is the digest of all that go list read, or zero if that is unsure.
	Inputs cache.Key
	Prints map[string]*fingerprint
}

// list runs go list, unless nothing that it reads has changed since last time.
func (w *workspace) list(ctx context.Context, src *sources) (*listing, error) {
	tools, err := w.readToolchain(ctx)
	if err != nil {
		return nil, err
	}
	list := &listing{toolchain: tools}
	if w.cfg.Cache == nil {
		list.Packages, err = w.listPackages(ctx)
		return list, err
	}

	key := tools.hash(snapshotFormat).Text(w.file, listedFields, strconv.FormatBool(w.cfg.Tests)).
		Text(w.cfg.Tags...).Text(w.sortedPatterns()...).Sum()
	old, _ := cache.Load[snapshot](w.cfg.Cache, key)
	list.Packages, list.prints = old.Packages, newFingerprints(old.Prints, src)
	inputs := old.Inputs
	if inputs == (cache.Key{}) || inputs != w.digestInputs(list) {
		if list.Packages, err = w.listPackages(ctx); err != nil {
			return nil, err
		}
		// What was taken before go list ran says nothing of what it then read.
		list.prints.startOver()
		if inputs = w.digestInputs(list); !w.repeatable(list) {
			inputs = cache.Key{}
		}
	}
	if len(w.cfg.Overlay) == 0 && (inputs != old.Inputs || list.prints.renewed) {
		cache.Store(w.cfg.Cache, key, snapshot{list.Packages, inputs, list.prints.settled()})
	}
	return list, nil
}

func (t toolchain) hash(kind string) *cache.Hash {
	h := cache.NewHash(kind)
	for _, name := range slices.Sorted(maps.Keys(t)) {
		h.Text(name, t[name])
	}
	return h
}

// repeatable reports whether the listing depends on digestInputs alone. An error
// may not: a download can succeed next time.
func (w *workspace) repeatable(list *listing) bool {
	flags := list.toolchain["GOFLAGS"]
	return !w.unbounded && !strings.Contains(flags, "-overlay") && !strings.Contains(flags, "-modfile") &&
		!slices.ContainsFunc(list.Packages, func(p *listed) bool { return p.Error != nil }) &&
		list.prints.unchangedSince(w.planned)
}

// digestInputs covers what go list reads to arrive at list: the module files,
// the names in each package's folder, and each Go file up to the end of its
// imports. It takes the fingerprint of every file that a key can need.
func (w *workspace) digestInputs(list *listing) cache.Key {
	h := cache.NewHash("inputs")
	file := func(path string, own bool) { h.Text(path).Key(list.prints.file(path, own).Header) }

	for _, name := range w.moduleFiles(list) {
		file(name, false)
	}
	for _, name := range w.tree {
		file(name, true)
	}
	for _, p := range list.Packages {
		if p.Dir == "" {
			continue
		}
		own := w.firstParty(p, list.toolchain)
		names := list.prints.folder(p.Dir)
		h.Text(p.Dir).Text(names...)
		if isInstalled(p, list.toolchain) && len(p.CgoFiles) == 0 {
			names = p.GoFiles
		}
		for _, name := range p.paths(names) {
			if own || !isTest(name) {
				file(name, own && strings.HasSuffix(name, ".go"))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.cfg.Overlay)) {
		if !isFile(name) {
			h.Text(name)
		}
	}
	return h.Sum()
}

// moduleFiles returns the files, present or not, that decide which module holds
// a package and at which version.
func (w *workspace) moduleFiles(list *listing) []string {
	files := map[string]bool{
		w.file:          true,
		w.file + ".sum": true,
		filepath.Join(w.dir(), "vendor", "modules.txt"): true,
	}
	modules := append([]string{w.dir()}, w.modules...)
	for _, module := range slices.Clone(modules) {
		modules = append(modules, replacedFolders(filepath.Join(module, "go.mod"))...)
	}
	for _, module := range append(modules, replacedFolders(w.file)...) {
		files[filepath.Join(module, "go.mod")] = true
		files[filepath.Join(module, "go.sum")] = true
	}
	for _, p := range list.Packages {
		if p.Module != nil && !isInstalled(p, list.toolchain) {
			for dir := p.Dir; within(dir, p.Module.Dir) && dir != p.Module.Dir; dir = filepath.Dir(dir) {
				files[filepath.Join(dir, "go.mod")] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(files))
}
