// Dist builds the release archives and their checksums. It is a Go program so
// that a release needs no tar, zip or sha256sum, whose options differ from
// system to system, and so that the same source gives the same bytes.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const versionVariable = "github.com/conflictlint/conflictlint/internal/version.release"

// safeVersion keeps a version usable in file names and linker flags.
var safeVersion = regexp.MustCompile(`^[\w.+-]+$`)

func main() {
	log.SetFlags(0)
	log.SetPrefix("dist: ")
	var r release
	flag.StringVar(&r.root, "root", "..", "the checkout to build")
	flag.StringVar(&r.version, "version", "devel", "the version that the binaries report")
	flag.Parse()
	if err := r.build(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

type release struct{ root, version string }

func (r release) build(platforms []string) error {
	if !safeVersion.MatchString(r.version) {
		return fmt.Errorf("version %q may hold only letters, digits and . + - _", r.version)
	}
	if len(platforms) == 0 {
		return errors.New("name at least one platform, such as linux/amd64")
	}
	out := filepath.Join(r.root, "dist")
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var checksums []byte
	for _, platform := range platforms {
		name, data, err := r.archive(platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), data, 0o666); err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Println("dist/" + name)
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), checksums, 0o666)
}

func (r release) archive(platform string) (name string, data []byte, err error) {
	goos, goarch, ok := strings.Cut(platform, "/")
	if !ok {
		return "", nil, errors.New("a platform is GOOS/GOARCH, such as linux/amd64")
	}
	binary, extension, pack := "conflictlint", "tar.gz", tarGz
	if goos == "windows" {
		binary, extension, pack = "conflictlint.exe", "zip", zipped
	}
	program, err := r.compile(goos, goarch)
	if err != nil {
		return "", nil, err
	}
	members := []member{{binary, 0o755, program}}
	for _, document := range []string{"LICENSE", "README.md"} {
		text, err := os.ReadFile(filepath.Join(r.root, document))
		if err != nil {
			return "", nil, err
		}
		members = append(members, member{document, 0o644, text})
	}
	data, err = pack(members)
	return fmt.Sprintf("conflictlint_%s_%s_%s.%s", r.version, goos, goarch, extension), data, err
}

func (r release) compile(goos, goarch string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "conflictlint")
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags", "-s -w -X "+versionVariable+"="+r.version, "-o", binary, "./cmd/conflictlint")
	cmd.Dir, cmd.Stderr = r.root, os.Stderr
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("go build: %w", err)
	}
	return os.ReadFile(binary)
}
