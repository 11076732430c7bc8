package load

import (
	"context"
	"go/token"
	"go/types"
	"runtime"
	"slices"

	"github.com/conflictlint/conflictlint/internal/cache"
	"github.com/conflictlint/conflictlint/internal/load/typedata"
)

// declarationsFormat changes with what package slim keeps. The executable is no
// part of this key, so that a new release does not load every dependency anew.
const declarationsFormat = "declarations 1"

func (p *Package) declarationsKey() cache.Key {
	return cache.NewHash(declarationsFormat).Text(typedata.Format, runtime.Version()).Key(p.api).Sum()
}

// restoreDeclarations returns nil if the cache cannot give them.
func (p *Package) restoreDeclarations(ctx context.Context) (pkg *types.Package) {
	u := p.universe
	var data *typedata.Data
	u.work(func() {
		if encoded, ok := u.workspace.cfg.Cache.Get(p.declarationsKey()); ok {
			data, _ = typedata.Open(encoded)
		}
	})
	if data == nil {
		return nil
	}
	needed := slices.DeleteFunc(slices.Clone(p.Imports), func(imported *Package) bool { return !slices.Contains(data.Imports, imported.Path) })
	if declareAll(ctx, needed) != nil {
		return nil
	}
	u.work(func() { pkg, _ = p.decode(data, needed) })
	return pkg
}

func (p *Package) decode(data *typedata.Data, needed []*Package) (*types.Package, error) {
	var imports []*types.Package
	for _, imported := range needed {
		imports = append(imports, imported.declared.types)
	}
	var files []token.Pos
	for _, name := range p.Files {
		files = append(files, token.Pos(p.universe.fset.AddFile(name, -1, 0).Base()))
	}
	pkg := types.NewPackage(p.Path, p.listed.Name)
	pkg.SetImports(imports)
	if err := data.Decode(pkg, files); err != nil {
		return nil, err
	}
	return pkg, nil
}

func (p *Package) storeDeclarations(pkg *types.Package) {
	u := p.universe
	if u.workspace.cfg.Cache == nil || u.sources.changed.Load() {
		return
	}
	// What cannot be encoded is checked from source each time.
	if encoded, err := p.encode(pkg); err == nil {
		u.workspace.cfg.Cache.Put(p.declarationsKey(), encoded)
	}
}

func (p *Package) encode(pkg *types.Package) ([]byte, error) {
	var file *token.File
	number := -1
	return typedata.Encode(pkg, func(pos token.Pos) int {
		if !pos.IsValid() {
			return -1
		}
		if file == nil || int(pos) < file.Base() || int(pos) > file.Base()+file.Size() {
			file = p.universe.fset.File(pos)
			number = slices.Index(p.Files, p.universe.fset.Position(pos).Filename)
		}
		return number
	})
}
