package trust

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/wary/wary/internal/detect/social"
)

// typoFrom is the length from which a word that is one edit from another is more likely an imitation than a word of its own.
const typoFrom = 6

// Organization is the people and domains that attackers pass for. Its zero value has none.
type Organization struct {
	domains  map[string]bool
	sites    []site
	accounts map[string]bool
	// byWord finds people by each word of their names.
	byWord map[string][]*vip
}

// site is a domain, and the label that its owner chose.
type site struct{ domain, label, skeleton string }

type vip struct {
	name     string
	words    []string
	accounts []string
}

// NewOrganization takes domains, and people as "Name <account>". Somebody with several accounts is listed once for each.
func NewOrganization(domains, vips []string) (Organization, error) {
	o := Organization{domains: map[string]bool{}, accounts: map[string]bool{}, byWord: map[string][]*vip{}}
	for _, written := range domains {
		domain := strings.Trim(strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(written)), "https://"), "http://"), "@*./")
		ascii, err := idna.Lookup.ToASCII(domain)
		if err != nil || !strings.Contains(ascii, ".") {
			return o, fmt.Errorf("%q is not a domain", written)
		}
		o.domains[domain], o.domains[ascii], o.sites = true, true, append(o.sites, siteOf(ascii))
	}
	for _, written := range vips {
		name, _, bracketed := strings.Cut(written, "<")
		account, words := social.Account(written), social.NameWords(name)
		if !bracketed || !strings.HasSuffix(strings.TrimSpace(written), ">") || account == "" || len(words) == 0 {
			return o, fmt.Errorf("%q is not of the form \"Name <account>\"", written)
		}
		o.accounts[account] = true
		others := o.byWord[words[0]]
		if at := slices.IndexFunc(others, func(v *vip) bool { return slices.Equal(v.words, words) }); at >= 0 {
			others[at].accounts = append(others[at].accounts, account)
			continue
		}
		person := &vip{strings.Trim(name, "\" "), words, []string{account}}
		for _, word := range words {
			o.byWord[word] = append(o.byWord[word], person)
		}
	}
	return o, nil
}

func siteOf(host string) site {
	suffix, _ := publicsuffix.PublicSuffix(host)
	rest := strings.TrimSuffix(strings.TrimSuffix(host, suffix), ".")
	label := rest[strings.LastIndexByte(rest, '.')+1:]
	return site{host, label, social.Skeleton(label)}
}

// Includes reports whether an account is a listed person's or lies in one of the domains.
func (o *Organization) Includes(account string) bool { return o.includes(social.Account(account)) }

func (o *Organization) includes(account string) bool {
	return o.accounts[account] || within(HostOf(account), o.domains)
}

// named returns the listed person whose name lies among the words. A name of one word must be all of them.
func (o *Organization) named(words []string) *vip {
	for _, word := range words {
		for _, person := range o.byWord[word] {
			lacks := func(wanted string) bool {
				return !slices.ContainsFunc(words, func(shown string) bool { return resembles(shown, wanted) })
			}
			if (len(person.words) > 1 || len(words) == 1) && !slices.ContainsFunc(person.words, lacks) {
				return person
			}
		}
	}
	return nil
}

// isListedOn reports whether the person has a listed account of the same form. If not, this one may well be theirs.
func (v *vip) isListedOn(account string) bool {
	return slices.ContainsFunc(v.accounts, func(listed string) bool {
		return (HostOf(listed) == "") == (HostOf(account) == "") && social.IsNumber(listed) == social.IsNumber(account)
	})
}

// imitated returns the domain that a foreign host is made to look like. sibling is true when only the ending differs,
// as it also does between an owner's own domains.
func (o *Organization) imitated(host string) (domain string, sibling bool) {
	if len(o.sites) == 0 || host == "" || within(host, o.domains) {
		return "", false
	}
	foreign := siteOf(host[max(len(host)-longestHost, 0):])
	for _, own := range o.sites {
		isPart := func(part string) bool { return len(own.label) > 3 && social.Skeleton(part) == own.skeleton }
		switch {
		case foreign.label == own.label:
			domain, sibling = own.domain, true
		case resembles(foreign.skeleton, own.skeleton), strings.Contains("."+host, "."+own.domain+"."),
			strings.Contains(foreign.label, "-") && slices.ContainsFunc(strings.Split(foreign.label, "-"), isPart):
			return own.domain, false
		}
	}
	return domain, sibling
}

// resembles allows a long word one letter added, dropped, changed or swapped with its neighbour.
func resembles(shown, word string) bool {
	if len(word) < typoFrom {
		return shown == word
	}
	for shown != "" && word != "" && shown[0] == word[0] {
		shown, word = shown[1:], word[1:]
	}
	for shown != "" && word != "" && shown[len(shown)-1] == word[len(word)-1] {
		shown, word = shown[:len(shown)-1], word[:len(word)-1]
	}
	return max(len(shown), len(word)) <= 1 || len(shown) == 2 && len(word) == 2 && shown[0] == word[1] && shown[1] == word[0]
}
