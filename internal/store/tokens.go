package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Role says what a token may do. Each role includes those before it.
type Role string

// The roles. Anyone is no token's role: it marks what needs none.
const (
	Anyone   Role = "anyone"
	Ingest   Role = "ingest"
	Reviewer Role = "reviewer"
	Admin    Role = "admin"
)

var ladder = []Role{Anyone, Ingest, Reviewer, Admin}

// Includes reports whether r may do what another role may. Nobody includes an unknown role.
func (r Role) Includes(other Role) bool {
	need := slices.Index(ladder, other)
	return need >= 0 && slices.Index(ladder, r) >= need
}

// Token describes a credential. Only a hash of its secret is stored.
type Token struct {
	Name    string    `json:"name"`
	Role    Role      `json:"role"`
	Created time.Time `json:"created"`
}

func tokenHash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// CreateToken returns the secret of a new token.
func (s *Store) CreateToken(ctx context.Context, actor, name string, role Role) (string, error) {
	if !role.Includes(Ingest) {
		return "", fmt.Errorf("role %q is none of ingest, reviewer and admin", role)
	}
	if name == "" || len(name) > 100 || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return "", errors.New("a token's name must be 1 to 100 printable characters")
	}
	secret := "wary_" + rand.Text()
	return secret, s.Update(ctx, func(t *Tx) error {
		err := t.execEach(`INSERT INTO tokens VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
			[][]any{{name, tokenHash(secret), string(role), time.Now().UnixMilli()}})
		if errors.Is(err, errConflict) {
			return fmt.Errorf("there is already a token named %q", name)
		}
		if err != nil {
			return err
		}
		return t.Audit(actor, "create token", name+" ("+string(role)+")")
	})
}

// RevokeToken ends a token and its sessions at once.
func (s *Store) RevokeToken(ctx context.Context, actor, name string) error {
	return s.Update(ctx, func(t *Tx) error {
		err := t.execEach(`DELETE FROM tokens WHERE name = $1`, [][]any{{name}})
		if errors.Is(err, errConflict) {
			return fmt.Errorf("token %q: %w", name, ErrNotFound)
		}
		if err != nil {
			return err
		}
		return t.Audit(actor, "revoke token", name)
	})
}

func scanToken(row scanner) (t Token, err error) {
	var created int64
	err = row.Scan(&t.Name, &t.Role, &created)
	t.Created = time.UnixMilli(created).UTC()
	return t, err
}

// Tokens lists the tokens by name.
func (s *Store) Tokens(ctx context.Context) ([]Token, error) {
	return collect(ctx, s.reader, scanToken, `SELECT name, role, created FROM tokens ORDER BY name`)
}

// TokenOf returns the token that has a secret, or ErrNotFound.
func (s *Store) TokenOf(ctx context.Context, secret string) (Token, error) {
	return first(collect(ctx, s.reader, scanToken, `SELECT name, role, created FROM tokens WHERE hash = $1`, tokenHash(secret)))
}
