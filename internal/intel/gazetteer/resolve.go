package gazetteer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/wary/wary/internal/intel/entity"
)

// Reports add these to a name, or leave them off: "Lazarus" and "Lazarus Group", "NetwireRAT" and "NETWIRE".
var (
	droppedSuffixes = []string{"group", "team", "gang", "apt", "rat", "rc", "malware", "ransomware", "trojan"}
	addedSuffixes   = slices.Concat(droppedSuffixes, []string{
		"backdoor", "stealer", "loader", "botnet", "bot", "miner", "beacon", "exploitkit", "ek", "exe",
	})
)

// vendorNames are keys that reports use for an ATT&CK entry, and that the catalogues lack or keep apart.
var vendorNames = map[string]string{
	"beacon": "cobaltstrike", "bazarloader": "bazar", "bazarbackdoor": "bazar", "bazabackdoor": "bazar", "thetrick": "trickbot",
	"gh0st": "gh0strat", "ta3546": "fin7",
}

// shortestStem keeps "X" from being taken for xRAT.
const shortestStem = 3

// Resolve returns what a mention of a type refers to, or the zero Identity.
func Resolve(kind, mention string) entity.Identity {
	key := entity.Key(mention)
	if kind == entity.Place || kind == entity.Nationality {
		return terms().countries[strings.TrimPrefix(key, "the")]
	}
	if name, found := vendorNames[key]; found && kind != entity.Software {
		mention, key = name, name
	}
	best, shared := lookUp(kind, key)
	if !shared && (kind == entity.Actor || kind == entity.Malware || kind == entity.Software) {
		best = respelt(kind, mention, best)
	}
	if best.Entry == nil {
		return entity.Identity{}
	}
	return best.Identity
}

// respelt tries other spellings. They are guesses, so only one that ATT&CK curates beats an exact match, and only an uncurated one.
func respelt(kind, mention string, best candidate) candidate {
	try := func(key string) {
		if c, _ := lookUp(kind, key); c.Entry != nil && (best.Entry == nil || best.rank > attackAlias && c.rank <= attackAlias) {
			best = c
		}
	}
	stems := []string{entity.Key(mention)}
	for _, suffix := range addedSuffixes {
		if stem, cut := strings.CutSuffix(stems[0], suffix); cut && len(stem) >= shortestStem && isSuffixWord(mention, suffix) {
			stems = append(stems, stem)
			try(stem)
		}
	}
	if kind == entity.Software {
		return best
	}
	for _, stem := range stems {
		for _, suffix := range droppedSuffixes {
			// Malware that a catalogue lists under the bare name is a family of its own.
			if len(stem) >= shortestStem && (best.Entry == nil || kind == entity.Actor) {
				try(stem + suffix)
			}
		}
	}
	for _, stem := range stems {
		if best.Entry == nil && !IsPlain(mention) && !Known(mention) {
			best = withoutStrayLetter(kind, stem)
		}
	}
	return best
}

// withoutStrayLetter finds the ATT&CK entry of a long name that has one letter too many, such as "Lazarous".
func withoutStrayLetter(kind, key string) candidate {
	const shortest = 8
	for i := 1; i < len(key) && len(key) >= shortest; i++ {
		if c, _ := lookUp(kind, key[:i]+key[i+1:]); c.Entry != nil && c.rank <= attackAlias && unicode.IsLower(rune(key[i])) {
			return c
		}
	}
	return candidate{}
}

// isSuffixWord reports whether a mention ends in a word of its own, or in a kind that is commonly run on to the name.
// TrickBot is not Trick.
func isSuffixWord(mention, suffix string) bool {
	at := len(mention) - len(suffix)
	return suffix == "rat" || suffix == "rc" || suffix == "exploitkit" || at > 0 && strings.ContainsRune(" .-", rune(mention[at-1]))
}

// lookUp returns the best entry of a spelling, or none if it is an alias that two of equal standing share.
func lookUp(kind, key string) (best candidate, shared bool) {
	for _, c := range names().byKey[key] {
		// What is malware to one catalogue is a tool to another. A product, though, often shares a name with obscure malware.
		fits := c.Type == kind || kind == entity.Malware && c.Type == entity.Software ||
			kind == entity.Software && c.Type == entity.Malware && c.Attack != ""
		switch {
		case !fits:
		case best.Entry == nil:
			best = c
		case (c.rank == attackAlias || c.rank == otherAlias) && c.rank == best.rank && best.Entry != c.Entry && (best.Attack == "") == (c.Attack == ""):
			return candidate{}, true
		}
	}
	return best, false
}
