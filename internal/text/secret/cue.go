package secret

import "strings"

// cue is a word that names a secret, with what its value looks like.
type cue struct {
	leaf string
	// fewest and most bound the digits of a numeric value.
	fewest, most int
	// reach is how many words may stand between the cue and an "is" or a colon.
	reach int
}

func cueOf(previous, word string) cue {
	var buffer, before [longestCue]byte
	switch string(lower(&buffer, word)) {
	case "password", "passwd", "passphrase", "pwd", "pw":
		return cue{Password, 4, 20, 5}
	case "pin", "mpin", "passcode":
		return cue{Password, 4, 8, 5}
	case "otp", "2fa", "mfa":
		return cue{Code, 4, 8, 14}
	case "code", "codes":
		return codeCue(string(lower(&before, previous)))
	case "cvv", "cvv2", "cvc":
		return cue{Card, 3, 4, 3}
	case "card", "cards":
		switch string(lower(&before, previous)) {
		case "gift", "itunes", "steam", "play":
			return cue{GiftCard, 10, 20, 3}
		}
		return cue{Card, 15, 19, 2}
	case "giftcard", "voucher":
		return cue{GiftCard, 10, 20, 3}
	case "account", "acct", "routing", "bsb":
		return cue{BankAccount, 6, 18, 1}
	case "ssn", "aadhaar", "nino", "passport", "nric", "itin":
		return cue{GovernmentID, 7, 12, 2}
	case "number", "no":
		switch string(lower(&before, previous)) {
		case "security", "insurance", "licence", "license", "tax", "identity":
			return cue{GovernmentID, 7, 12, 1}
		}
	case "key", "token", "secret", "apikey", "bearer":
		return cue{leaf: Key, reach: 1}
	}
	return cue{}
}

func codeCue(previous string) cue {
	switch previous {
	case "sort":
		return cue{BankAccount, 6, 6, 1}
	case "claim", "card", "redemption", "voucher":
		return cue{GiftCard, 10, 20, 2}
	case "security":
		return cue{Code, 3, 8, 6}
	case "zip", "postal", "post", "pin", "area", "country", "dialling", "error", "status", "exit", "response", "return", "source",
		"promo", "discount", "coupon", "referral", "product", "tracking", "color", "colour", "tax", "swift", "ifsc", "of", "dress":
		return cue{}
	}
	return cue{Code, 4, 8, 6}
}

// valueAfter finds the value that follows the cue directly, or after "is" or a colon within the sentence.
func (c cue) valueAfter(text string, at int) Secret {
	if at < len(text) && strings.IndexByte(" \t\r\n:=\"')-", text[at]) < 0 ||
		at+1 < len(text) && text[at] == '-' && isLetter(text[at+1]) {
		return Secret{}
	}
	stated := false
	for skipped, tokens := 0, 0; skipped <= c.reach && tokens <= c.reach+4; tokens++ {
		t := nextToken(text, at)
		stated = stated || t.introduced
		if stated || skipped == 0 {
			if start, end := c.value(text, t, stated, skipped == 0); end > 0 {
				return Secret{start, end, c.leaf}
			}
		}
		var buffer [longestCue]byte
		switch word := lower(&buffer, t.word); string(word) {
		case "is", "was", "are", "its", "it's", "it’s", "says", "reads":
			stated = true
		case "now", "just", "still", "number", "no", "#", "code":
		default:
			if t.start == len(text) || t.next > t.end && text[t.next-1] == '.' && len(word) > 3 {
				return Secret{}
			}
			stated = false
			skipped++
		}
		at = t.next
	}
	return Secret{}
}

// value returns the bounds of the value at t. stated says that "is" or a colon leads it, and near that the cue does.
func (c cue) value(text string, t token, stated, near bool) (start, end int) {
	if c.leaf == Code && len(t.word) > 2 && isUpper(t.word[0]) && t.word[1] == '-' { // "G-123456"
		t.start, t.word = t.start+2, t.word[2:]
	}
	if t.word == "" {
		return 0, 0
	}
	digits, capitals := count(t.word, isDigit), count(t.word, isUpper)
	if end := digitsValue(text, t, max(c.fewest, 1), c.most); end > 0 && (end >= t.end || c.leaf != Password) {
		return t.start, end
	}
	serial := digits > 0 && capitals > 0 && digits+capitals+strings.Count(t.word, "-") == len(t.word)
	ok := false
	switch c.leaf {
	case Password:
		ok = looksLikePassword(t.word) || stated && near && c.most > 8 && isWordPassword(text, t)
	case Code:
		ok = serial && stated && len(t.word) >= 5 && len(t.word) <= 11
	case GiftCard:
		ok = serial && len(t.word) >= 10 && len(t.word) <= 30
	case GovernmentID:
		ok = serial && digits >= 5 && len(t.word) <= 18
	case Key:
		ok = len(t.word) >= 20 && digits >= 2 && digits < len(t.word) && runEnd(t.word, 0, isKeyByte) == len(t.word)
	}
	if !ok {
		return 0, 0
	}
	return t.start, t.end
}

// isWordPassword tells "my password is sunshine" from "my password is wrong".
func isWordPassword(text string, t token) bool {
	if len(t.word) < 4 || strings.ContainsAny(t.word, "/(){}<>*$") {
		return false
	}
	if t.quoted {
		return t.next > t.end
	}
	rest := text[t.end:]
	if rest != "" && rest[0] != '\n' && rest[0] != '\r' && rest[0] != '.' && rest[0] != ',' {
		return false
	}
	word := strings.ToLower(strings.TrimRight(t.word, "!"))
	for _, ending := range [...]string{"ed", "ing", "ble", "ly"} {
		if strings.HasSuffix(word, ending) {
			return false
		}
	}
	switch word {
	case "wrong", "right", "correct", "incorrect", "invalid", "valid", "weak", "strong", "safe", "secure", "insecure", "unsafe",
		"fine", "good", "okay", "long", "short", "easy", "empty", "blank", "lost", "gone", "stolen", "broken", "forgotten",
		"reset", "private", "secret", "personal", "mine", "yours", "here", "there", "below", "above", "same", "different",
		"ready", "unknown", "hidden", "optional", "important", "temporary", "sent", "string", "null", "none", "true", "false":
		return false
	}
	return true
}
