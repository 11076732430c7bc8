package cache

import (
	"crypto/sha256"
	"encoding/binary"
)

// Key is a SHA-256 digest. It names an entry, or stands for an input of one.
type Key [sha256.Size]byte

// Sum returns the digest of data.
func Sum(data []byte) Key { return sha256.Sum256(data) }

// Hash builds a Key from a sequence of parts. Each call is delimited, so that
// no two sequences run together into the same bytes.
type Hash struct{ parts []byte }

// NewHash starts a key for one kind of entry.
func NewHash(kind string) *Hash { return new(Hash).Text(kind) }

// Text adds strings.
func (h *Hash) Text(texts ...string) *Hash {
	h.parts = binary.AppendUvarint(append(h.parts, 't'), uint64(len(texts)))
	for _, text := range texts {
		h.parts = append(binary.AppendUvarint(h.parts, uint64(len(text))), text...)
	}
	return h
}

// Key adds another key.
func (h *Hash) Key(key Key) *Hash {
	h.parts = append(append(h.parts, 'k'), key[:]...)
	return h
}

// Sum returns the key.
func (h *Hash) Sum() Key { return Sum(h.parts) }

// MarshalBinary lets gob write a key in one piece instead of byte by byte.
func (k Key) MarshalBinary() ([]byte, error) { return k[:], nil }

// UnmarshalBinary reads what MarshalBinary wrote.
func (k *Key) UnmarshalBinary(data []byte) error {
	_, err := binary.Decode(data, binary.BigEndian, k[:])
	return err
}
