package analyzer

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/conflictlint/conflictlint/internal/ignore"
	"github.com/conflictlint/conflictlint/internal/ir"
	"github.com/conflictlint/conflictlint/internal/lower"
)

var lowering = &analysis.Analyzer{
	Name:       Name + "_ir",
	Doc:        "lower first-party packages for conflictlint",
	Run:        runLowering,
	ResultType: reflect.TypeFor[*lowered](),
	FactTypes:  []analysis.Fact{new(fact)},
}

// lowered is a first-party package. It is nil for any other.
type lowered struct {
	files   []string
	own     unit
	imports []unit
}

// fact holds a package and all that it imports of first-party code, because
// drivers drop the facts of indirect imports.
type fact struct{ Units []unit }

func (*fact) AFact() {}

func (f *fact) String() string { return fmt.Sprintf("IR of %d packages", len(f.Units)) }

// unit is what importers need of one package.
type unit struct {
	Path   string
	IR     []byte
	Digest [sha256.Size]byte // of IR
	// Comments travel too, because one at a write hides a finding in an importer.
	Comments []ignore.Comment
	// Failure says why there is no IR. Drivers do not show a dependency's errors.
	Failure string
}

func runLowering(pass *analysis.Pass) (any, error) {
	files := sourceFiles(pass.Fset, pass.Files)
	if len(files) == 0 || !isFirstParty(pass.Pkg.Path(), files[0]) {
		return (*lowered)(nil), nil
	}
	result := &lowered{files: files, own: unit{Path: pass.Pkg.Path()}, imports: importedUnits(pass)}
	if err := guard(func() error { return result.own.fill(pass, files) }); err != nil {
		result.own.Failure = err.Error()
	}
	exportFact(pass, &fact{Units: result.units()})
	return result, nil
}

func (u *unit) fill(pass *analysis.Pass, files []string) error {
	for _, name := range files {
		src, err := readSource(pass, name)
		if err != nil {
			return err
		}
		u.Comments = append(u.Comments, ignore.Parse(name, src)...)
	}
	pkg := lower.Package(pass.Fset, pass.Files, pass.Pkg, pass.TypesInfo)
	u.IR = ir.Encode(pkg)
	u.Digest = sha256.Sum256(u.IR)
	decoded.remember(u.Digest, func() (*ir.Package, error) { return pkg, nil })
	return nil
}

// readSource prefers the driver's view, which may hold unsaved edits. That view
// lacks the originals of cgo files, and staticcheck offers none.
func readSource(pass *analysis.Pass, name string) ([]byte, error) {
	if pass.ReadFile != nil {
		if src, err := pass.ReadFile(name); err == nil {
			return src, nil
		}
	}
	return os.ReadFile(name)
}

func importedUnits(pass *analysis.Pass) []unit {
	byPath := map[string]unit{}
	for _, imported := range pass.Pkg.Imports() {
		for _, u := range importFact(pass, imported).Units {
			byPath[u.Path] = u
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b unit) int { return strings.Compare(a.Path, b.Path) })
}

func (l *lowered) units() []unit { return append([]unit{l.own}, l.imports...) }

func (u *unit) decode() (*ir.Package, error) {
	if u.Failure != "" {
		return nil, fmt.Errorf("package %s: %s", u.Path, u.Failure)
	}
	pkg, err := decoded.remember(u.Digest, func() (*ir.Package, error) { return ir.Decode(u.IR) })()
	if err != nil {
		return nil, fmt.Errorf("package %s: %w", u.Path, err)
	}
	return pkg, nil
}

// decoded spares a driver that analyses many packages in one process from
// decoding their common imports again.
var decoded = decodeCache{entries: map[[sha256.Size]byte]decoder{}}

type decoder func() (*ir.Package, error)

type decodeCache struct {
	mu      sync.Mutex
	entries map[[sha256.Size]byte]decoder
}

// remember returns the first decoder that it was given for digest, made to run once.
func (c *decodeCache) remember(digest [sha256.Size]byte, decode decoder) decoder {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[digest] == nil {
		c.entries[digest] = sync.OnceValues(decode)
	}
	return c.entries[digest]
}

// guard turns a panic into an error, to spare the driver's other work.
func guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}
