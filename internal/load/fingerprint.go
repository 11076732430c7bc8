package load

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"time"

	"github.com/conflictlint/conflictlint/internal/cache"
	"github.com/conflictlint/conflictlint/internal/load/slim"
)

// A fingerprint stands for a file or folder for as long as its stamp holds. That
// of a missing file is zero.
type fingerprint struct {
	Stamp stamp
	// Content covers every byte, Header what go list reads, and API what an
	// importer can see. The last two equal Content unless Own is set.
	Content, Header, API cache.Key
	Own                  bool
	// Names are the files of a folder that can be part of a package.
	Names []string

	// unsettled is set when a further change might leave the stamp as it is.
	unsettled bool
}

// fingerprints takes each fingerprint once, and reads only the files whose stamp
// differs from that of an earlier run.
type fingerprints struct {
	earlier, taken map[string]*fingerprint
	sources        *sources
	renewed        bool // some differ from the earlier ones
}

func newFingerprints(earlier map[string]*fingerprint, src *sources) *fingerprints {
	return &fingerprints{earlier: earlier, taken: make(map[string]*fingerprint, len(earlier)), sources: src}
}

// file takes a file's fingerprint. own asks for the finer one of first-party Go.
func (f *fingerprints) file(path string, own bool) *fingerprint {
	return f.take(path, own, func(fp *fingerprint) error {
		text, err := f.sources.read(path)
		if err != nil {
			return err
		}
		fp.Content = cache.Sum(text)
		fp.Header, fp.API = fp.Content, fp.Content
		if own {
			fp.Header, fp.API = cache.Sum(header(text)), cache.Sum(slim.Strip(text))
		}
		return nil
	})
}

// folder returns the names of the source files in dir.
func (f *fingerprints) folder(dir string) []string {
	return f.take(dir, false, func(fp *fingerprint) error {
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			if name := entry.Name(); !entry.IsDir() && !isHidden(name) && isSource(name) {
				fp.Names = append(fp.Names, name)
			}
		}
		return err
	}).Names
}

func (f *fingerprints) take(path string, own bool, read func(*fingerprint) error) *fingerprint {
	if fp := f.taken[path]; fp != nil && (fp.Own || !own) {
		return fp
	}
	now := time.Now()
	current := stampOf(path)
	_, overlaid := f.sources.overlay[path]
	fp := f.earlier[path]
	if fp == nil || fp.Stamp != current || own && !fp.Own || overlaid {
		fp = &fingerprint{Stamp: current, Own: own}
		err := read(fp)
		fp.unsettled = overlaid || !current.before(now) || err != nil && current != stamp{}
		f.renewed = true
	}
	f.taken[path] = fp
	return fp
}

// startOver makes f look at each stamp again.
func (f *fingerprints) startOver() {
	settled := f.settled()
	for path, fp := range f.earlier {
		if settled[path] == nil {
			settled[path] = fp
		}
	}
	f.earlier = settled
	clear(f.taken)
}

// settled returns the fingerprints that a later run may trust.
func (f *fingerprints) settled() map[string]*fingerprint {
	settled := make(map[string]*fingerprint, len(f.taken))
	for path, fp := range f.taken {
		if !fp.unsettled {
			settled[path] = fp
		}
	}
	return settled
}

func (f *fingerprints) unchangedSince(t time.Time) bool {
	for _, fp := range f.taken {
		if fp.unsettled || !fp.Stamp.before(t) {
			return false
		}
	}
	return true
}

// header returns a Go file up to the end of its imports.
func header(text []byte) []byte {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return text
	}
	return text[:file.End()-file.FileStart]
}

func isSource(name string) bool {
	switch filepath.Ext(name) {
	case ".go", ".c", ".cc", ".cpp", ".cxx", ".m", ".h", ".hh", ".hpp", ".hxx", ".f", ".F", ".for", ".f90", ".swig", ".swigcxx":
		return true
	}
	return false
}
