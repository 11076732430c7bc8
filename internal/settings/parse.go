package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/conflictlint/conflictlint/internal/catalog"
	"github.com/conflictlint/conflictlint/internal/suggest"
	"github.com/conflictlint/conflictlint/internal/textfile"
)

const (
	// maxErrors keeps the report short when the file is something else altogether.
	maxErrors = 10
	// maxAlternations bounds matching, which tries every combination.
	maxAlternations = 8
)

// Parse reads the text of the named settings file. The error lists each mistake
// with its line.
func Parse(file string, data []byte) (*Settings, error) {
	data, err := textfile.Decode(file, data)
	if err != nil {
		return nil, err
	}
	// Text pasted from a web page has no-break spaces, which YAML takes for letters.
	data = bytes.ReplaceAll(data, []byte("\u00a0"), []byte(" "))
	p := parser{source: file, settings: &Settings{Dir: physical(filepath.Dir(file))}}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for seen := false; ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return p.result()
		} else if err != nil {
			return nil, syntaxError(file, data, err)
		}
		root := document.Content[0]
		if isEmpty(root) {
			continue
		}
		if seen {
			p.fail(root, "a second YAML document starts here; keep all settings in one")
			return p.result()
		}
		seen = true
		p.parseRoot(root)
	}
}

// FromValue reads settings that another program has decoded, as golangci-lint
// does. Excluded paths are relative to dir.
func FromValue(value any, dir string) (*Settings, error) {
	p := parser{source: "conflictlint settings", lineless: true, settings: &Settings{Dir: physical(dir)}}
	var root yaml.Node
	if err := root.Encode(value); err != nil {
		return nil, fmt.Errorf("%s: %w", p.source, err)
	}
	p.parseRoot(&root)
	return p.result()
}

var (
	yamlPrefix  = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	tabIndent   = regexp.MustCompile(`(?m)^ *\t+ *[^\s#]`)
	codeFence   = regexp.MustCompile("(?m)^```")
	unquotedRef = regexp.MustCompile(`(?m)(?:^\s*- +|: +|\[ *|, *)\*`)
)

// syntaxError explains the usual mistakes, for which YAML's own words do not help.
func syntaxError(file string, data []byte, err error) error {
	place, cause := file, err.Error()
	if prefix := yamlPrefix.FindStringSubmatch(cause); prefix != nil {
		cause = cause[len(prefix[0]):]
		if prefix[1] != "" {
			place += ":" + prefix[1]
		}
	}
	lineOf := func(offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if at := tabIndent.FindIndex(data); at != nil {
		return fmt.Errorf("%s:%d: the line is indented with a tab; YAML needs spaces", file, lineOf(at[1]))
	}
	if at := codeFence.FindIndex(data); at != nil {
		return fmt.Errorf("%s:%d: the line is a Markdown code fence; remove it", file, lineOf(at[1]))
	}
	if at := unquotedRef.FindIndex(data); at != nil && (strings.Contains(cause, "alphabetic") || strings.Contains(cause, "anchor")) {
		return fmt.Errorf("%s:%d: a value that starts with * needs quotes in YAML", file, lineOf(at[1]))
	}
	return fmt.Errorf("%s: not valid YAML: %s", place, cause)
}

type parser struct {
	source   string
	lineless bool
	settings *Settings
	errs     []error
}

func (p *parser) result() (*Settings, error) {
	if len(p.errs) > 0 {
		return nil, errors.Join(p.errs...)
	}
	return p.settings, nil
}

func (p *parser) fail(at *yaml.Node, message string) {
	switch {
	case len(p.errs) >= maxErrors:
	case p.lineless:
		p.errs = append(p.errs, fmt.Errorf("%s: %s", p.source, message))
	default:
		p.errs = append(p.errs, fmt.Errorf("%s:%d: %s", p.source, at.Line, message))
	}
}

func (p *parser) parseRoot(root *yaml.Node) {
	s := p.settings
	keys := map[string]func(key string, value *yaml.Node){
		"strict":            func(k string, v *yaml.Node) { s.Strict = p.boolean(k, v) },
		"include-tests":     func(k string, v *yaml.Node) { s.IncludeTests = p.boolean(k, v) },
		"include-generated": func(k string, v *yaml.Node) { s.IncludeGenerated = p.boolean(k, v) },
		"rules":             func(_ string, v *yaml.Node) { s.Rules = p.rules(v) },
		"exclude":           func(k string, v *yaml.Node) { s.Exclude = p.list(k, v, parseExclude) },
		"wrappers":          func(k string, v *yaml.Node) { s.Wrappers = p.list(k, v, parseFunction) },
		"retry-helpers":     func(k string, v *yaml.Node) { s.RetryHelpers = p.list(k, v, parseFunction) },
		"requeue-functions": func(k string, v *yaml.Node) { s.RequeueFunctions = p.list(k, v, parseFunction) },
	}
	p.pairs(root, `settings must be "key: value" lines`, func(key, value *yaml.Node) {
		name := suggest.Normalize(key.Value)
		if parse, ok := keys[name]; ok {
			parse(name, value)
		} else if slices.Contains(catalog.IDs(), name) {
			p.fail(key, fmt.Sprintf(`%q is a rule; indent it under "rules:"`, key.Value))
		} else {
			nearest := suggest.Nearest(name, slices.Sorted(maps.Keys(keys)))
			p.fail(key, fmt.Sprintf("unknown key %.80q; did you mean %q?", key.Value, nearest))
		}
	})
}

func (p *parser) pairs(mapping *yaml.Node, wrongShape string, visit func(key, value *yaml.Node)) {
	if isEmpty(mapping) {
		return
	}
	if mapping.Kind != yaml.MappingNode {
		p.fail(mapping, wrongShape)
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := resolved(pair[0])
		name := suggest.Normalize(key.Value)
		if seen[name] {
			p.fail(key, fmt.Sprintf("%.80q is set twice", key.Value))
			continue
		}
		seen[name] = true
		visit(key, resolved(pair[1]))
	}
}

var booleans = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func (p *parser) boolean(key string, value *yaml.Node) bool {
	set, ok := booleans[suggest.Normalize(value.Value)]
	if !ok {
		p.fail(value, fmt.Sprintf("%s must be true or false, not %.80q", key, value.Value))
	}
	return set
}

func (p *parser) rules(mapping *yaml.Node) map[string]Level {
	levels := map[string]Level{}
	p.pairs(mapping, `rules must be "rule-id: level" lines, such as "stale-retry: off"`, func(key, value *yaml.Node) {
		id := suggest.Normalize(key.Value)
		if id != catalog.UnusedIgnore {
			if _, err := catalog.Resolve(key.Value); err != nil {
				p.fail(key, err.Error())
				return
			}
		}
		word := suggest.Normalize(value.Value)
		on, isBoolean := booleans[word]
		switch level := Level(word); {
		case isBoolean && on:
			levels[id] = On
		case isBoolean:
			levels[id] = Off
		case level == Default || level == Strict:
			levels[id] = level
		default:
			p.fail(key, fmt.Sprintf("%s must be on, off, default or strict, not %.80q", id, value.Value))
		}
	})
	return levels
}

// list also takes a lone value for a list of one.
func (p *parser) list(key string, value *yaml.Node, parse func(string) (string, error)) []string {
	items := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		items = value.Content
	}
	var list []string
	for _, item := range items {
		if item = resolved(item); isEmpty(item) {
			continue
		}
		if item.Kind != yaml.ScalarNode {
			p.fail(item, key+" must be a list of strings")
		} else if text, err := parse(strings.TrimSpace(item.Value)); err != nil {
			p.fail(item, key+": "+err.Error())
		} else {
			list = append(list, text)
		}
	}
	return list
}

func parseExclude(text string) (string, error) {
	pattern := excludePattern(text)
	if text == "" || !doublestar.ValidatePattern(pattern) {
		return "", fmt.Errorf("%.80q is not a valid pattern", text)
	}
	if strings.HasPrefix(text, "!") {
		return "", fmt.Errorf("%.80q: patterns cannot be negated", text)
	}
	if strings.Count(pattern, "{") > maxAlternations {
		return "", fmt.Errorf("%.80q has too many alternatives; the limit is %d pairs of braces", text, maxAlternations)
	}
	if pattern == ".." || strings.HasPrefix(pattern, "../") {
		return "", fmt.Errorf("%.80q lies outside the folder of the settings", text)
	}
	return pattern, nil
}

var functionName = regexp.MustCompile(`^(?:[\w.~+/-]+|\(\*?[\w.~+/-]+\.[\pL_][\pL\pN_]*(?:\[[\pL\pN_, ]+\])?\))\.[\pL_][\pL\pN_]*$`)

func parseFunction(text string) (string, error) {
	if !functionName.MatchString(text) {
		return "", fmt.Errorf(`%.80q is not a full function name, such as "example.com/errs.Wrap" or "(*example.com/queue.Queue).Again"`, text)
	}
	return text, nil
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isEmpty(node *yaml.Node) bool { return node.ShortTag() == "!!null" }
