// Package vet speaks the protocol of "go vet -vettool". It leaves that to
// singlechecker, except for the version: the go command keys its cache by it, so
// it has to cover the settings files.
package vet

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/conflictlint/conflictlint"
	"github.com/conflictlint/conflictlint/internal/settings"
)

const (
	versionFlag = "-V=full"
	flagsFlag   = "-flags"
	configName  = "vet.cfg"
)

// IsVetInvocation reports whether the arguments of the process, without its
// name, come from the go command.
func IsVetInvocation(args []string) bool {
	if len(args) == 1 && (args[0] == versionFlag || args[0] == flagsFlag) {
		return true
	}
	return len(args) > 0 && filepath.Base(args[len(args)-1]) == configName
}

// VetMain answers the go command and exits.
func VetMain() {
	if !slices.Equal(os.Args[1:], []string{versionFlag}) {
		singlechecker.Main(conflictlint.Analyzer)
	}
	id, err := buildID(".")
	if err := errors.Join(err, checkRelease(os.Getenv("GOVERSION"), runtime.Version())); err != nil {
		fmt.Fprintln(os.Stderr, "conflictlint:", err)
		os.Exit(1)
	}
	fmt.Printf("conflictlint version devel buildID=%x\n", id)
	os.Exit(0)
}

// checkRelease refuses a newer go command at its first question. Otherwise each
// package of its standard library would fail, with no word of the cause.
func checkRelease(running, built string) error {
	language := func(release string) string { return version.Lang(strings.Split(release, " ")[0]) }
	if language(built) != "" && version.Compare(language(running), language(built)) > 0 {
		return fmt.Errorf("go vet is %s, but conflictlint was built with %s: build it again with %s or later",
			running, built, language(running))
	}
	return nil
}

// buildID hashes the running program and the settings around dir.
func buildID(dir string) ([]byte, error) {
	name, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, program); err != nil {
		return nil, err
	}
	hash.Write([]byte(settings.Digest(dir)))
	return hash.Sum(nil), nil
}
