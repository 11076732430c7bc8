package vet

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIsVetInvocation(t *testing.T) {
	for args, want := range map[string]bool{
		"-V=full":                         true,
		"-flags":                          true,
		"/work/b001/vet.cfg":              true,
		"-strict -json /work/b01/vet.cfg": true,
		"":                                false,
		"./...":                           false,
		"-version":                        false,
		"-baseline known.cfg":             false,
	} {
		if got := IsVetInvocation(strings.Fields(args)); got != want {
			t.Errorf("%q: got %v", args, got)
		}
	}
}

func TestBuildIDFollowsSettings(t *testing.T) {
	dir := t.TempDir()
	idWith := func(settings string) []byte {
		if err := os.WriteFile(filepath.Join(dir, ".conflictlint.yaml"), []byte(settings), 0o666); err != nil {
			t.Fatal(err)
		}
		id, err := buildID(dir)
		if err != nil {
			t.Fatal(err)
		}
		return id
	}
	first := idWith("strict: true")
	if bytes.Equal(first, idWith("strict: false")) {
		t.Error("other settings give the same id")
	}
	if !bytes.Equal(first, idWith("strict: true")) {
		t.Error("the same settings give another id")
	}
}

func TestOnlyANewerReleaseIsRefused(t *testing.T) {
	for _, test := range []struct {
		running, built string
		refused        bool
	}{
		{"go1.27.3", "go1.26.8", true},
		{"go1.27rc1", "go1.26.8 X:nodwarf5", true},
		{"go1.26.9", "go1.26.8", false},
		{"go1.26.8", "go1.27.3", false},
		{"", "go1.26.8", false},
		{"go1.27.3", "devel +abcdef", false},
	} {
		if err := checkRelease(test.running, test.built); (err != nil) != test.refused {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}
