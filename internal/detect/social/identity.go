// Package social learns who knows whom from traffic, in bounded records, and says how a sender stands to a reader.
// Its methods return new values and never change their receivers.
package social

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/wary/wary/internal/text/restore"
)

// ID stands for an account or a place. It is a cryptographic hash, so that nobody can pick a name with another's ID.
type ID uint64

// Hash returns the ID of a string as it is.
func Hash(text string) ID {
	var room [128]byte
	sum := sha256.Sum256(append(room[:0], text...))
	return ID(binary.BigEndian.Uint64(sum[:]))
}

// IDOf returns the ID of an account however it is spelt, or 0 for none.
func IDOf(account string) ID {
	if account = Account(account); account == "" {
		return 0
	}
	return Hash(account)
}

func (id ID) String() string { return strconv.FormatUint(uint64(id), 16) }

// Account returns the one spelling of an address, a telephone number or a handle.
func Account(written string) string {
	account := strings.TrimSpace(written)
	if open := strings.LastIndexByte(account, '<'); open >= 0 && strings.HasSuffix(account, ">") {
		account = strings.TrimSpace(account[open+1 : len(account)-1])
	}
	if IsNumber(account) {
		return strings.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, account)
	}
	return strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(account, "mailto:"), "@"))
}

// IsNumber reports whether an account is written like a telephone number.
func IsNumber(account string) bool {
	digits := 0
	for _, r := range account {
		switch {
		case r >= '0' && r <= '9':
			digits++
		case r < utf8.RuneSelf && !strings.ContainsRune("+-(). ", r), unicode.IsLetter(r):
			return false
		}
	}
	return digits >= 7
}

// longestName is the most bytes of a display name that are read.
const longestName = 256

// NameWords returns the words of a display name as Skeleton spells them. Initials are left out.
func NameWords(name string) []string {
	name = strings.ToValidUTF8(name[:min(len(name), longestName)], "")
	words := strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) && r != '\'' })
	kept := words[:0]
	for _, word := range words {
		if word = Skeleton(word); utf8.RuneCountInString(word) > 1 {
			kept = append(kept, word)
		}
	}
	return kept
}

// Skeleton spells a word in lower case so that words which look alike are equal.
func Skeleton(word string) string {
	if utf8.RuneCountInString(word) != len(word) || strings.HasPrefix(word, "xn--") {
		word = restore.Domain(word)
	}
	word = strings.Map(func(r rune) rune {
		switch r = unicode.ToLower(r); r {
		case '0':
			return 'o'
		case '1', 'i', '|':
			return 'l'
		case '3':
			return 'e'
		case '5':
			return 's'
		}
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return r
	}, word)
	return strings.ReplaceAll(strings.ReplaceAll(word, "rn", "m"), "vv", "w")
}

// Name stands for a full name, whatever the order of its words. It is 0 for a single word, which too many people share.
type Name uint32

func nameOf(words []string) Name {
	if len(words) < 2 {
		return 0
	}
	var name Name
	for _, word := range words {
		name += Name(Hash(word))
	}
	return name
}

// Stamp counts minutes since 1970. Zero means never.
type Stamp uint32

// Untimed is the stamp of something that happened at an unknown time.
const Untimed Stamp = 1

// Day is the difference between stamps that lie a day apart.
const Day Stamp = 24 * 60

// StampOf returns a time's stamp.
func StampOf(t time.Time) Stamp { return Stamp(min(max(t.Unix()/60, int64(Untimed)), 1<<31)) }

// precedes reports whether s is known to lie at least an age before now.
func (s Stamp) precedes(now, age Stamp) bool { return s > Untimed && s+age <= now }

// latest returns the later of two sightings, unless they are close. That spares a record a change with each message.
func (s Stamp) latest(now Stamp) Stamp {
	if s == 0 || s+Day/4 <= now {
		return now
	}
	return s
}

// isRecent reports whether s is known to lie shortly before now.
func (s Stamp) isRecent(now Stamp) bool { return s > Untimed && s <= now && now-s < Day }

// first returns the earlier of two sightings, preferring one whose time is known.
func (s Stamp) first(now Stamp) Stamp {
	if s <= Untimed {
		return max(s, now)
	}
	return s
}
