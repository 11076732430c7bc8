package load

import (
	"os"
	"sync"
	"sync/atomic"

	"github.com/conflictlint/conflictlint/internal/cache"
)

// sources reads files through the overlay, and notices one that no longer is
// what a key was made from.
type sources struct {
	overlay map[string][]byte
	changed atomic.Bool

	mu       sync.Mutex
	expected map[string]cache.Key
}

func (s *sources) expect(path string, content cache.Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.expected == nil {
		s.expected = map[string]cache.Key{}
	}
	if earlier, ok := s.expected[path]; ok && earlier != content {
		s.changed.Store(true)
	}
	s.expected[path] = content
}

func (s *sources) read(path string) ([]byte, error) {
	if text, ok := s.overlay[path]; ok {
		return text, nil
	}
	text, err := os.ReadFile(path)
	s.mu.Lock()
	content, ok := s.expected[path]
	s.mu.Unlock()
	if ok && (err != nil || cache.Sum(text) != content) {
		s.changed.Store(true)
	}
	return text, err
}
