// Package decoy makes worthless values to hand to an attacker, and recognises them when they come back.
package decoy

import (
	"crypto/rand"
	"errors"
	"fmt"
	"math/big"
	"net/url"
	"strings"
	"time"
)

// Kind is what a decoy passes for. None is a card, an account or a government number, since any of those could be
// somebody's.
type Kind string

// The kinds of decoy.
const (
	Password       Kind = "password"
	EmployeeNumber Kind = "employee-number"
	Link           Kind = "link"
	Document       Kind = "document"
)

// LinkPath comes before the token in a decoy link. The server answers it.
const LinkPath = "/d/"

// Decoy is one value that was given away in one conversation.
type Decoy struct {
	// Token is the part of Value by which it is recognised, in lower case.
	Token        string    `json:"token"`
	Kind         Kind      `json:"kind"`
	Value        string    `json:"value"`
	Conversation string    `json:"conversation"`
	Time         time.Time `json:"time"`
}

// Store keeps decoys, and is safe for concurrent use.
type Store interface {
	Add(Decoy) error
	// Find returns the decoys that have any of the tokens. It is called only for text with a token's form, but a
	// hostile text can hold many thousands.
	Find(tokens []string) ([]Decoy, error)
}

// Request says what to issue.
type Request struct {
	Kind         Kind
	Conversation string
	// Server is the address of the user's own Wary server. A link needs it, and a document has a link if it is set.
	Server string
}

var passwordWords = strings.Fields("Harbour Maple Juniper Copper Falcon Meadow Lantern Pebble Saffron Thistle Willow Summit")

// Issue makes a decoy and stores it.
func Issue(store Store, r Request) (Decoy, error) {
	if strings.TrimSpace(r.Conversation) == "" {
		return Decoy{}, errors.New("a decoy needs the conversation in which it will be given")
	}
	d := Decoy{Token: newToken(), Kind: r.Kind, Conversation: r.Conversation, Time: time.Now().UTC().Truncate(time.Second)}
	link, err := linkTo(r.Server, d.Token)
	if err != nil {
		return Decoy{}, err
	}
	switch r.Kind {
	case Password:
		d.Value = passwordWords[below(len(passwordWords))] + "!" + d.Token
	case EmployeeNumber:
		d.Value = strings.ToUpper(d.Token)
	case Link:
		if d.Value = link; link == "" {
			return Decoy{}, errors.New("a decoy link needs the address of your own Wary server")
		}
	case Document:
		d.Value = document(d.Token, link)
	default:
		return Decoy{}, fmt.Errorf("%q is none of %s, %s, %s and %s", r.Kind, Password, EmployeeNumber, Link, Document)
	}
	return d, store.Add(d)
}

func below(n int) int {
	// The system's source of randomness does not fail.
	value, _ := rand.Int(rand.Reader, big.NewInt(int64(n)))
	return int(value.Int64())
}

func linkTo(server, token string) (string, error) {
	if server == "" {
		return "", nil
	}
	u, err := url.Parse(server)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", errors.New("the server must be a plain address, such as https://wary.example.com")
	}
	return u.JoinPath(LinkPath, token).String(), nil
}

func document(token, link string) string {
	text := fmt.Sprintf("Remote access: temporary details\n\nStaff number: %s\nTemporary password: Welcome!%s\n", strings.ToUpper(token), token)
	if link != "" {
		text += "Sign in at: " + link + "\n"
	}
	return text + "\nChange the password when you first sign in."
}

// Origin says where a decoy was given, as a phrase.
func (d *Decoy) Origin() string {
	return fmt.Sprintf("the decoy %s given in conversation %q on %s", strings.ReplaceAll(string(d.Kind), "-", " "), d.Conversation, d.Time.Format(time.DateOnly))
}
