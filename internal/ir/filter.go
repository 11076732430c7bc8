package ir

import (
	"hash/maphash"
	"math/bits"
)

// Filter is a Bloom filter over the keys of an Index. A look-up in a large program
// asks a thousand packages, and their maps would not fit in the processor's cache.
type Filter []uint64

// Probe is a key as filters are asked for it.
type Probe struct{ word, mask uint64 }

var hashSeed = maphash.MakeSeed()

// ProbeOf hashes a key.
func ProbeOf(key string) Probe {
	hash := maphash.String(hashSeed, key)
	return Probe{word: hash >> 18, mask: 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63)}
}

func newFilter(keys []string) Filter {
	const keysPerWord = 4
	f := make(Filter, 1<<bits.Len(uint(len(keys)/keysPerWord)))
	for _, key := range keys {
		probe := ProbeOf(key)
		*f.word(probe) |= probe.mask
	}
	return f
}

func (f Filter) word(p Probe) *uint64 { return &f[p.word&uint64(len(f)-1)] }

// MayHold is false only for a key that the index does not have.
func (f Filter) MayHold(p Probe) bool { return *f.word(p)&p.mask == p.mask }
