package connect

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
	"golang.org/x/oauth2"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
)

// mailbox reads one IMAP folder. It opens it read-only, so no mail is marked, moved or removed.
type mailbox struct {
	base
	polling
	User     string         `toml:"user"`
	Password string         `toml:"password"`
	OAuth    *oauthSettings `toml:"oauth2"`
	CAFile   string         `toml:"ca_file"`
	Folder   string         `toml:"folder"`
	// Backlog also reads the mail that is there at the first start.
	Backlog     bool            `toml:"backlog"`
	Me          []string        `toml:"me"`
	MailServers []string        `toml:"mail_servers"`
	Answer      *answerSettings `toml:"answer"`

	roots  *x509.CertPool
	tokens oauth2.TokenSource
	later  errands
}

// mailPosition is the last mail that is durable. Its UID holds only while the folder keeps its Validity.
type mailPosition struct {
	Validity uint32    `json:"validity"`
	UID      imap.UID  `json:"uid"`
	Time     time.Time `json:"time"`
	// Since bounds the search in a folder that was numbered anew.
	Since time.Time `json:"since,omitzero"`
}

// mostMailBytes is just over what the reader takes, so that it marks a longer mail as cut.
const mostMailBytes = 51 << 20

func (m *mailbox) prepare() (err error) {
	m.Folder = cmp.Or(m.Folder, "INBOX")
	m.address, err = parseAddress("url", m.URL, "imap")
	return cmp.Or(err, m.prepareLogin(), m.polling.prepare(30*time.Second), m.Answer.prepare())
}

func (m *mailbox) start() {
	if m.Answer != nil {
		m.later = m.errands()
	}
	m.run("mail", func(ctx context.Context) error {
		return m.withClient(ctx, func(client *imapclient.Client, alive func()) error {
			for {
				if err := m.readNew(ctx, client, alive); err != nil || !serve.Sleep(ctx, m.Every) {
					return err
				}
			}
		})
	})
}

// withClient signs in for the length of use, which calls alive at each step to show that the server has not stalled.
func (m *mailbox) withClient(ctx context.Context, use func(client *imapclient.Client, alive func()) error) error {
	conn, startTLS, err := m.dial(ctx, m.address)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	watchdog := time.AfterFunc(mailTimeout, func() { conn.Close() })
	defer watchdog.Stop()
	var client *imapclient.Client
	if startTLS == nil {
		client = imapclient.New(conn, nil)
	} else if client, err = imapclient.NewStartTLS(conn, &imapclient.Options{TLSConfig: startTLS}); err != nil {
		return fmt.Errorf("STARTTLS: %w", err)
	}
	defer client.Close()
	if m.tokens == nil {
		err = client.Login(m.User, m.Password).Wait()
	} else if login, errToken := m.xoauth2(); errToken != nil {
		err = errToken
	} else {
		err = client.Authenticate(login)
	}
	if err != nil {
		return fmt.Errorf("cannot sign in as %s: %w", m.User, err)
	}
	return use(client, func() { watchdog.Reset(mailTimeout + m.Every) })
}

func (m *mailbox) open(client *imapclient.Client) (*imap.SelectData, error) {
	folder, err := client.Select(m.Folder, &imap.SelectOptions{ReadOnly: true}).Wait()
	if err != nil {
		err = fmt.Errorf("cannot open %s: %w", m.Folder, err)
	}
	return folder, err
}

func (m *mailbox) readNew(ctx context.Context, client *imapclient.Client, alive func()) error {
	alive()
	folder, err := m.open(client)
	if err != nil {
		return err
	}
	var at mailPosition
	name := "position/" + m.User + "/" + m.Folder
	if err := m.load(ctx, name, &at); err != nil {
		return err
	}
	isFirst, isNewFolder := at.Time.IsZero(), at.Time.IsZero() || at.Validity != folder.UIDValidity
	if isNewFolder && !isFirst {
		// A search counts whole days, in the server's zone.
		at.UID, at.Since = 0, at.Time.AddDate(0, 0, -2)
	}
	var uids []imap.UID
	if folder.NumMessages > 0 {
		found, err := client.UIDSearch(&imap.SearchCriteria{UID: []imap.UIDSet{{{Start: at.UID + 1}}}, Since: at.Since}, nil).Wait()
		if err != nil {
			return err
		}
		// The range "N:*" always holds the last mail.
		uids = slices.DeleteFunc(found.AllUIDs(), func(uid imap.UID) bool { return uid <= at.UID })
		slices.Sort(uids)
	}
	if isFirst && !m.Backlog && len(uids) > 0 {
		at.UID, uids = uids[len(uids)-1], nil
	}
	if isNewFolder {
		at.Validity, at.Time = folder.UIDValidity, time.Now()
		if err := m.save(ctx, name, at); err != nil {
			return err
		}
	}
	for _, uid := range uids {
		alive()
		if err := m.readMail(ctx, client, uid); err != nil {
			return err
		}
		at.UID, at.Time = uid, time.Now()
		if err := m.save(ctx, name, at); err != nil {
			return err
		}
	}
	if at.Since.IsZero() {
		return nil
	}
	// From here on, an old mail that is moved in counts as new again.
	at.UID, at.Since = max(at.UID+1, folder.UIDNext)-1, time.Time{}
	return m.save(ctx, name, at)
}

func (m *mailbox) readMail(ctx context.Context, client *imapclient.Client, uid imap.UID) error {
	section := &imap.FetchItemBodySection{Peek: true, Partial: &imap.SectionPartial{Size: mostMailBytes}}
	mails, err := client.Fetch(imap.UIDSetNum(uid), &imap.FetchOptions{InternalDate: true, BodySection: []*imap.FetchItemBodySection{section}}).Collect()
	switch refusal, refused := errors.AsType[*imap.Error](err); {
	case !refused || refusal.Code == imap.ResponseCodeUnavailable || refusal.Code == imap.ResponseCodeLimit:
	case refusal.Code == "EXPUNGEISSUED":
		return nil
	default:
		// One mail that the server cannot give must not hold up the rest.
		_, err = m.ingest(ctx, message.Message{
			ID: fmt.Sprint(m.Folder, ":", uid), Source: m.Name, Channel: message.Email, Unreadable: fmt.Sprintf("the server would not give mail %d of %s", uid, m.Folder),
		})
		return err
	}
	at := slices.IndexFunc(mails, func(mail *imapclient.FetchMessageBuffer) bool { return len(mail.BodySection) > 0 })
	if err != nil || at < 0 {
		return err
	}
	raw := mails[at].BodySection[0].Bytes
	messages, err := m.parse(ctx, raw)
	if err != nil {
		return err
	}
	results, err := m.ingest(ctx, messages...)
	if err == nil && m.Answer != nil && time.Since(mails[at].InternalDate) < 24*time.Hour {
		m.answerReporter(raw, results)
	}
	return err
}

func (m *mailbox) parse(ctx context.Context, raw []byte) (messages []message.Message, err error) {
	// It names a mail that has no id of its own.
	place := fmt.Sprintf("%.8x", sha256.Sum256(raw))
	for mail, err := range read.Stream(place, bytes.NewReader(raw), read.Options{Format: "eml", Me: m.Me, MailServers: m.MailServers}) {
		if err != nil {
			mail = message.Message{ID: place, Channel: message.Email, Unreadable: err.Error()}
		}
		mail.Source, mail.Line = m.Name, 0
		// The sender picks the id, and a repeated one would pass for an edit that wipes the first mail's findings.
		earlier, err := m.service.Store.InConversation(ctx, m.service.Store.ConversationOf(&mail), store.Page{})
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(earlier, func(e store.Entry) bool { return e.Message.ID == mail.ID && !isMaskOf(&e.Message, &mail) }) {
			mail.ID += "~" + place
		}
		messages = append(messages, mail)
	}
	return messages, nil
}

// isMaskOf reports whether a stored mail says what another does, but for its masked secrets.
func isMaskOf(stored, mail *message.Message) bool {
	content := func(m *message.Message) []rune {
		return []rune(fmt.Sprint([]any{m.Sender, m.Reporter, m.Subject, m.Text, m.Quoted, m.Hidden, m.Links, m.Attachments}))
	}
	return slices.EqualFunc(content(stored), content(mail), func(a, b rune) bool { return a == b || a == '*' })
}

func (m *mailbox) examine(ctx context.Context, c *Checkup) error {
	err := m.withClient(ctx, func(client *imapclient.Client, _ func()) error {
		folder, err := m.open(client)
		if err == nil {
			c.add(Sees, "new mail in %s of %s, every %s; it holds %s now", m.Folder, m.User, m.Every, count(int(folder.NumMessages), "mail"))
		}
		return err
	})
	if err != nil {
		return err
	}
	c.add(Blind, "other folders, such as junk, and the inside of encrypted mail")
	if len(m.MailServers) == 0 {
		c.add(Blind, "whether a sender passed DMARC, as mail_servers is empty")
	}
	c.add(Does, "leave the mailbox unchanged")
	if m.Answer == nil {
		return nil
	}
	if err := m.send(ctx, "", nil); err != nil {
		return fmt.Errorf("reporters cannot be answered: %w", err)
	}
	c.add(Does, "answer reporters at %v", m.Answer.Domains)
	return nil
}
