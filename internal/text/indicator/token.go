package indicator

import (
	"bytes"
	"crypto/sha256"
	"strings"

	"golang.org/x/crypto/sha3"
)

// token reads the indicators that are one word: CVE ids, hashes and wallets.
func token(text string, start, end int) Indicator {
	const shortestWallet = 26
	word := text[start:end]
	found := Indicator{Start: start, End: end, Value: word}
	switch {
	case hasPrefixFold(word, "CVE-"):
		if year := runEnd(word, 4, isDigit); year == 8 && byteAt(word, year) == '-' {
			if serial := runEnd(word, year+1, isDigit); serial-year > 4 && !isAlnum(byteAt(word, serial)) {
				found.Kind, found.End, found.Value = CVE, start+serial, strings.ToUpper(word[:serial])
			}
		}
	case len(word) < shortestWallet:
	case isHash(word):
		found.Kind = Hash
	case isEthereum(word) || isBech32(word) || isBase58Check(word):
		found.Kind = Wallet
	}
	return found
}

// isHash takes the sizes of MD5, SHA-1, SHA-256 and SHA-512.
func isHash(word string) bool {
	switch len(word) {
	case 32, 40, 64, 128:
		return all(word, isHex) && !all(word, isDigit) && !all(word, isLetter)
	}
	return false
}

// isEthereum checks EIP-55, under which only an address in mixed case has a checksum.
func isEthereum(word string) bool {
	digits, ok := strings.CutPrefix(word, "0x")
	if !ok || len(digits) != 40 || !all(digits, isHex) {
		return false
	}
	lower := strings.ToLower(digits)
	if digits == lower || digits == strings.ToUpper(digits) {
		return true
	}
	keccak := sha3.NewLegacyKeccak256()
	keccak.Write([]byte(lower))
	sum := keccak.Sum(nil)
	for i := range len(digits) {
		if high := sum[i/2]<<(4*(i%2))&0x80 != 0; isLetter(digits[i]) && isUpper(digits[i]) != high {
			return false
		}
	}
	return true
}

// isBech32 checks a Bitcoin or Litecoin address under BIP 173 or BIP 350.
func isBech32(word string) bool {
	if len(word) > 90 || !hasPrefixFold(word, "bc1") && !hasPrefixFold(word, "ltc1") {
		return false
	}
	prefix, data, _ := strings.Cut(strings.ToLower(word), "1")
	sum := uint32(1)
	add := func(value byte) {
		top := sum >> 25
		sum = sum&0x1FFFFFF<<5 ^ uint32(value)
		for bit, generator := range [...]uint32{0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD, 0x2A1462B3} {
			sum ^= generator * (top >> bit & 1)
		}
	}
	for i := range len(prefix) {
		add(prefix[i] >> 5)
	}
	add(0)
	for i := range len(prefix) {
		add(prefix[i] & 31)
	}
	for i := range len(data) {
		value := strings.IndexByte("qpzry9x8gf2tvdw0s3jn54khce6mua7l", data[i])
		if value < 0 {
			return false
		}
		add(byte(value))
	}
	return sum == 1 || sum == 0x2BC830A3
}

// isBase58Check checks the 25-byte addresses of Bitcoin, Litecoin, Dogecoin, Tron, Ripple and their like.
func isBase58Check(word string) bool {
	if len(word) > 35 {
		return false
	}
	alphabet := "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
	if word[0] == 'r' {
		alphabet = "rpshnaf39wBUDNEGHJKLM4PQRST7VWXYZ2bcdeCg65jkm8oFqi1tuvAxyz"
	}
	var decoded [25]byte
	for i := range len(word) {
		carry := strings.IndexByte(alphabet, word[i])
		if carry < 0 {
			return false
		}
		for j := len(decoded) - 1; j >= 0; j-- {
			carry += 58 * int(decoded[j])
			decoded[j], carry = byte(carry), carry>>8
		}
	}
	sum := sha256.Sum256(decoded[:21])
	sum = sha256.Sum256(sum[:])
	return bytes.Equal(sum[:4], decoded[21:])
}
