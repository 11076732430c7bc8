package integration

import (
	"archive/zip"
	"crypto/sha256"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// wantInstalled runs a block that installs, prints the version and lints.
func (p *project) wantInstalled(block string) {
	p.t.Helper()
	o := p.expect(3, block)
	wantText(p.t, o.stdout, "conflictlint "+release)
	p.agree(p.parseText(o.stdout), sampleRules...)
}

func testInstallFromClone(_ *testing.T, p *project, blocks []string) { p.wantInstalled(blocks[0]) }

func testInstallFromGit(t *testing.T, p *project, blocks []string) {
	// The user's module cache would keep this clone as the real release. It only
	// serves as the first proxy.
	proxies := p.must(`echo "file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)"`)
	p.setenv("GOMODCACHE="+t.TempDir(), "GOPROXY="+proxies, "GOFLAGS=-modcacherw")
	p.wantInstalled(blocks[0])
}

func testInstallFromArchive(t *testing.T, p *project, blocks []string) {
	p.wantInstalled(blocks[0])

	checksums := p.read("../conflictlint/dist/checksums.txt")
	for _, goos := range []string{"linux", "darwin", "windows"} {
		for _, goarch := range []string{"amd64", "arm64"} {
			name := fmt.Sprintf("conflictlint_%s_%s_%s.tar.gz", release, goos, goarch)
			if goos == "windows" {
				name = strings.Replace(name, ".tar.gz", ".zip", 1)
			}
			archive := "../conflictlint/dist/" + name
			wantText(t, checksums, fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(p.read(archive))), name))
			if err := checkBinary(goos, p.unpack(archive)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

// unpack returns the program in an archive.
func (p *project) unpack(archive string) *strings.Reader {
	p.t.Helper()
	if filepath.Ext(archive) != ".zip" {
		return strings.NewReader(p.expect(0, "tar -xzOf "+archive+" conflictlint").stdout)
	}
	files, err := zip.OpenReader(filepath.Join(p.dir, archive))
	if err != nil {
		p.t.Fatal(err)
	}
	defer files.Close()
	program, err := fs.ReadFile(files, "conflictlint.exe")
	if err != nil {
		p.t.Fatal(err)
	}
	return strings.NewReader(string(program))
}

func checkBinary(goos string, program *strings.Reader) error {
	switch goos {
	case "darwin":
		_, err := macho.NewFile(program)
		return err
	case "windows":
		_, err := pe.NewFile(program)
		return err
	}
	file, err := elf.NewFile(program)
	if err != nil {
		return err
	}
	if libraries, err := file.ImportedLibraries(); err != nil || len(libraries) == 0 {
		return err
	}
	return errors.New("it is not static")
}

func TestDemo(t *testing.T) {
	p := newProject(t)
	p.agree(p.parseText(p.must("make -s -C ../conflictlint demo")), sampleRules...)
}
