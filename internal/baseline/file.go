package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/conflictlint/conflictlint/internal/suggest"
	"github.com/conflictlint/conflictlint/internal/textfile"
)

const (
	// Version is the newest format that this release reads, and the one it writes.
	Version = 1
	// MaxFileSize is the size of the largest baseline: about 100,000 entries.
	MaxFileSize = 32 << 20

	maxCount = 1_000_000
)

type document struct {
	Version  int     `json:"version"`
	Findings []Entry `json:"findings"`
}

// Load reads a baseline. For a missing file the error is fs.ErrNotExist.
func Load(file string) ([]Entry, error) {
	data, err := textfile.Read(file, MaxFileSize)
	if err != nil {
		return nil, err
	}
	return Parse(file, data)
}

// Parse reads the text of the named baseline. An empty file has no entries.
func Parse(file string, data []byte) ([]Entry, error) {
	data, err := textfile.Decode(file, data)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return nil, err
	}
	// The version comes first, since a newer format may differ in any way.
	var head struct{ Version int }
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, describe(file, data, err)
	}
	if head.Version > Version {
		return nil, fmt.Errorf("%s: the baseline has format version %d and this conflictlint reads up to version %d; install a newer conflictlint",
			file, head.Version, Version)
	}
	if head.Version < 1 {
		return nil, fmt.Errorf(`%s: not a conflictlint baseline: it has no "version"`, file)
	}
	var doc document
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&doc); err != nil {
		return nil, describe(file, data, err)
	}
	for i := range doc.Findings {
		entry := &doc.Findings[i]
		for _, text := range []*string{&entry.Package, &entry.File, &entry.Function, &entry.Write, &entry.At} {
			*text = strings.TrimSpace(*text)
		}
		// A rule of another release is no error: its entry is merely stale.
		entry.Rule = suggest.Normalize(entry.Rule)
		if entry.Package == "" || entry.Rule == "" || entry.Count < 1 || entry.Count > maxCount {
			return nil, fmt.Errorf(`%s: entry %d needs a "package", a "rule" and a "count" from 1 to %d`, file, i+1, maxCount)
		}
	}
	return doc.Findings, nil
}

func describe(file string, data []byte, err error) error {
	place := func(offset int64) string {
		before := bytes.TrimRight(data[:min(offset, int64(len(data)))], "\n")
		return fmt.Sprintf("%s:%d", file, 1+bytes.Count(before, []byte("\n")))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: the baseline is not valid JSON: %w", place(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return fmt.Errorf("%s: not a conflictlint baseline: it is a JSON %s", file, mismatch.Value)
		}
		return fmt.Errorf("%s: %q cannot be a JSON %s", place(mismatch.Offset), suggest.Normalize(mismatch.Field), mismatch.Value)
	}
	return fmt.Errorf("%s: not a conflictlint baseline: %s", file, strings.TrimPrefix(err.Error(), "json: "))
}

// Format returns the text of a baseline. Equal entries in any order give equal bytes.
func Format(entries []Entry) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(document{Version: Version, Findings: merged(entries)})
	return text.Bytes(), err
}

// Save replaces the baseline in one step, and keeps the line ends that it had.
func Save(file string, entries []Entry) error {
	text, err := Format(entries)
	if err != nil {
		return err
	}
	old, err := textfile.Read(file, MaxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if bytes.Contains(old, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if len(text) > MaxFileSize {
		return fmt.Errorf("%s: the baseline would be larger than the limit of %d MiB", file, MaxFileSize>>20)
	}
	if bytes.Equal(old, text) {
		return nil
	}
	return textfile.Replace(file, text)
}
