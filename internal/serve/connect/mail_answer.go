package connect

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/mail"
	"net/smtp"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/jhillyerd/enmime/v2"
	"golang.org/x/time/rate"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
)

// answerSettings send the verdict to whoever forwarded a mail, with the mailbox's own credentials.
type answerSettings struct {
	URL  string `toml:"url"`
	From string `toml:"from"`
	// Domains are those of the reporters who get an answer. Anybody else would learn what passes.
	Domains []string `toml:"domains"`

	address *url.URL
	from    *mail.Address
	pace    *rate.Limiter
}

func (a *answerSettings) prepare() (err error) {
	if a == nil {
		return nil
	}
	if a.from, err = mail.ParseAddress(a.From); err != nil || len(a.Domains) == 0 {
		return errors.New("answer needs an address in from, and the reporters' domains")
	}
	a.pace = rate.NewLimiter(rate.Every(20*time.Second), 100)
	a.address, err = parseAddress("answer.url", a.URL, "smtp")
	return err
}

// answerReporter answers a person's first report of a mail. It answers no machine, so that two cannot answer each other.
func (m *mailbox) answerReporter(raw []byte, results []serve.Result) {
	var reported []store.Entry
	for _, r := range results {
		// A forward that fails authentication is judged as a mail of its own, and its sender may be forged.
		if r.Stored.Message.Reporter == "" && r.Stored.Message.Auth == message.AuthFail {
			return
		}
		if r.Stored.Message.Reporter != "" && !r.Redelivered {
			reported = append(reported, r.Stored)
		}
	}
	report, err := mail.ReadMessage(bytes.NewReader(raw))
	if err != nil || len(reported) == 0 || !strings.EqualFold(cmp.Or(report.Header.Get("Auto-Submitted"), "no"), "no") ||
		report.Header.Get("Return-Path") == "<>" || report.Header.Get("List-Id") != "" {
		return
	}
	to := reported[0].Message.Reporter
	_, domain, _ := strings.Cut(to, "@")
	if !slices.ContainsFunc(m.Answer.Domains, func(d string) bool { return strings.EqualFold(d, domain) }) || strings.EqualFold(to, m.Answer.from.Address) {
		return
	}
	if !m.Answer.pace.Allow() {
		m.warn("too many reports, so one was not answered", nil)
		return
	}
	c := answer(reported...)
	_, host, _ := strings.Cut(m.Answer.from.Address, "@")
	reply := enmime.Builder().From(m.Answer.from.Name, m.Answer.from.Address).To("", to).Subject("Your report: "+c.Title).
		Header("Auto-Submitted", "auto-replied").Header("Message-Id", "<"+rand.Text()+"@"+host+">").Text([]byte(c.Title + "\n\n" + c.Body + "\n"))
	if id := report.Header.Get("Message-Id"); id != "" && len(id) < 250 && !strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
		reply = reply.Header("In-Reply-To", id).Header("References", id)
	}
	m.later(func(ctx context.Context) error {
		built, err := reply.Build()
		if err != nil {
			return err
		}
		return m.send(ctx, to, built)
	})
}

// send only signs in when there is nothing to send.
func (m *mailbox) send(ctx context.Context, to string, content *enmime.Part) error {
	ctx, cancel := context.WithTimeout(ctx, mailTimeout)
	defer cancel()
	conn, startTLS, err := m.dial(ctx, m.Answer.address)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	client, err := smtp.NewClient(conn, m.Answer.address.Hostname())
	if err == nil && startTLS != nil {
		err = client.StartTLS(startTLS)
	}
	if err != nil {
		return err
	}
	if err := m.signIn(client); err != nil {
		return fmt.Errorf("cannot sign in to send: %w", err)
	}
	if content == nil {
		return client.Quit()
	}
	if err := cmp.Or(client.Mail(m.Answer.from.Address), client.Rcpt(to)); err != nil {
		return err
	}
	body, err := client.Data()
	if err != nil {
		return err
	}
	return cmp.Or(content.Encode(body), body.Close(), client.Quit())
}

func (m *mailbox) signIn(client *smtp.Client) error {
	if offered, _ := client.Extension("AUTH"); !offered {
		return nil
	}
	if m.tokens == nil {
		return client.Auth(smtp.PlainAuth("", m.User, m.Password, m.Answer.address.Hostname()))
	}
	login, err := m.xoauth2()
	if err != nil {
		return err
	}
	return client.Auth(smtpXOAuth2{login})
}

type smtpXOAuth2 struct{ login xoauth2 }

func (x smtpXOAuth2) Start(*smtp.ServerInfo) (string, []byte, error) { return x.login.Start() }

func (x smtpXOAuth2) Next(challenge []byte, more bool) ([]byte, error) {
	if !more {
		return nil, nil
	}
	return x.login.Next(challenge)
}
