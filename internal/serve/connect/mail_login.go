package connect

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// oauthSettings get access tokens by a refresh token or, without one, by the client's own credentials.
type oauthSettings struct {
	TokenURL     string   `toml:"token_url"`
	ClientID     string   `toml:"client_id"`
	ClientSecret string   `toml:"client_secret"`
	RefreshToken string   `toml:"refresh_token"`
	Scopes       []string `toml:"scopes"`
}

func (m *mailbox) prepareLogin() error {
	if m.User == "" || (m.Password == "") == (m.OAuth == nil) {
		return errors.New("give user, and either password or an oauth2 table")
	}
	if m.CAFile != "" {
		pem, err := os.ReadFile(m.CAFile)
		if m.roots = x509.NewCertPool(); err == nil && !m.roots.AppendCertsFromPEM(pem) {
			err = errors.New("it holds no PEM certificate")
		}
		if err != nil {
			return fmt.Errorf("ca_file: %w", err)
		}
	}
	o := m.OAuth
	if o == nil {
		return m.resolve("password", &m.Password)
	}
	_, err := parseAddress("token_url", o.TokenURL, "http")
	if o.ClientSecret != "" || o.RefreshToken == "" {
		err = cmp.Or(err, m.resolve("client_secret", &o.ClientSecret))
	}
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, &http.Client{Transport: web{}, Timeout: 30 * time.Second})
	if o.RefreshToken == "" {
		client := clientcredentials.Config{ClientID: o.ClientID, ClientSecret: o.ClientSecret, TokenURL: o.TokenURL, Scopes: o.Scopes}
		m.tokens = client.TokenSource(ctx)
		return err
	}
	err = cmp.Or(err, m.resolve("refresh_token", &o.RefreshToken))
	client := oauth2.Config{ClientID: o.ClientID, ClientSecret: o.ClientSecret, Endpoint: oauth2.Endpoint{TokenURL: o.TokenURL}, Scopes: o.Scopes}
	m.tokens = client.TokenSource(ctx, &oauth2.Token{RefreshToken: o.RefreshToken})
	return err
}

// xoauth2 is the mechanism that Gmail, Microsoft 365 and Dovecot share. It is a sasl.Client.
type xoauth2 struct{ user, token string }

func (m *mailbox) xoauth2() (xoauth2, error) {
	token, err := m.tokens.Token()
	if err != nil {
		return xoauth2{}, err
	}
	m.keepSecret(token.AccessToken)
	m.keepSecret(token.RefreshToken)
	return xoauth2{m.User, token.AccessToken}, nil
}

func (x xoauth2) Start() (string, []byte, error) {
	return "XOAUTH2", []byte("user=" + x.user + "\x01auth=Bearer " + x.token + "\x01\x01"), nil
}

// Next answers a refusal's details with nothing, after which the server fails the login.
func (xoauth2) Next([]byte) ([]byte, error) { return []byte{}, nil }

// mailTimeout is how long a mail server may take over one step.
const mailTimeout = 5 * time.Minute

// dial connects to a mail server. Unless its scheme has TLS from the start, or it is on loopback, the caller must start
// TLS with the returned settings.
func (m *mailbox) dial(ctx context.Context, address *url.URL) (conn net.Conn, startTLS *tls.Config, err error) {
	port := cmp.Or(address.Port(), map[string]string{"imap": "143", "imaps": "993", "smtp": "587", "smtps": "465"}[address.Scheme])
	conn, err = (&net.Dialer{Timeout: 30 * time.Second}).DialContext(ctx, "tcp", net.JoinHostPort(address.Hostname(), port))
	if err != nil {
		return nil, nil, err
	}
	settings := &tls.Config{ServerName: address.Hostname(), RootCAs: m.roots}
	switch {
	case strings.HasSuffix(address.Scheme, "s"):
		secure := tls.Client(conn, settings)
		ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		if err := secure.HandshakeContext(ctx); err != nil {
			return nil, nil, errors.Join(err, conn.Close())
		}
		return secure, nil, nil
	case isLoopback(address) && m.roots == nil:
		return conn, nil, nil
	}
	return conn, settings, nil
}
