package token

import (
	"hash/maphash"
	"math/bits"
)

const (
	idBits     = 20
	mostPieces = 1<<idBits - 1
)

// table finds a piece's id in one cache miss, where a map takes three. A slot holds 44 bits of the piece's hash and its id
// plus one, so about one look-up in 10^13 finds a piece that is not there.
type table []uint64

var tableSeed = maphash.MakeSeed()

func newTable(pieces int) table { return make(table, 1<<bits.Len(uint(pieces*3/2))) }

// slot returns the slot that holds a hash, or the empty one where it belongs.
func (t table) slot(hash uint64) *uint64 {
	for at := hash; ; at++ {
		if slot := &t[at&uint64(len(t)-1)]; *slot == 0 || *slot>>idBits == hash>>idBits {
			return slot
		}
	}
}

func (t table) add(piece string, id int32) {
	hash := maphash.String(tableSeed, piece)
	*t.slot(hash) = hash&^mostPieces | uint64(id+1)
}

func (t table) find(piece []byte) (id int32, found bool) {
	slot := *t.slot(maphash.Bytes(tableSeed, piece))
	return int32(slot&mostPieces) - 1, slot != 0
}
