//go:build unix

package connect

import (
	"fmt"
	"net"
	"net/http"
	"net/textproto"
	"strings"
	"testing"

	"github.com/jhillyerd/enmime/v2"

	"github.com/wary/wary/internal/message"
)

func letter(id, text string) string {
	return "From: Boss <boss@evil.example>\r\nTo: ann@acme.example\r\nSubject: Today\r\nMessage-Id: <" + id + ">\r\n\r\n" + text + "\r\n"
}

func forwarded(reporter, header, mail string) string {
	return "From: " + reporter + "\r\nTo: report@acme.example\r\nSubject: Fwd: Today\r\nMessage-Id: <report@acme.example>\r\n" + header +
		"Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: message/rfc822\r\n\r\n" + mail + "\r\n--b--\r\n"
}

// startSMTP returns the address of a server that wants a login, and the mails that it takes.
func startSMTP(t *testing.T) (string, chan string) {
	listener, mails := must(net.Listen("tcp", "127.0.0.1:0")), make(chan string, 10)
	t.Cleanup(func() { listener.Close() })
	converse := func(conn *textproto.Conn) {
		defer conn.Close()
		for reply, signedIn := "220 ready", false; conn.PrintfLine("%s", reply) == nil; {
			line, err := conn.ReadLine()
			switch command, _, _ := strings.Cut(line, " "); {
			case err != nil:
				return
			case command == "EHLO":
				reply = "250-hello\r\n250 AUTH PLAIN XOAUTH2"
			case command == "AUTH":
				reply, signedIn = "235 welcome", true
			case command == "QUIT":
				reply = "221 bye"
			case !signedIn:
				reply = "530 sign in first"
			case command == "DATA":
				_ = conn.PrintfLine("354 go on")
				mail, _ := conn.ReadDotBytes()
				mails <- string(mail)
				fallthrough
			default:
				reply = "250 ok"
			}
		}
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go converse(textproto.NewConn(conn))
		}
	}()
	return listener.Addr().String(), mails
}

func (w *wary) awaitPosition(user, folder string) {
	eventually(w.T, "position", func() bool { return must(w.store.Get(w.Context(), "connect/imap/position/"+user+"/"+folder)) != "" })
}

func TestIMAP(t *testing.T) {
	t.Parallel()
	provider := newStandIn(t, func(r *http.Request) string { return r.URL.Path }, nil, func(w http.ResponseWriter, _ *http.Request, c call) any {
		switch {
		case c.name == "/token" && (c.args.Get("refresh_token").Str == "refresh-"+sealed || c.args.Get("grant_type").Str == "client_credentials"):
			return object{"access_token": "access-" + sealed, "token_type": "Bearer", "expires_in": 3600}
		case c.name == "/introspect" && c.args.Get("token").Str == "access-"+sealed:
			return object{"active": true, "email": "report@acme.example"}
		}
		w.WriteHeader(http.StatusBadRequest)
		return object{"error": "invalid_grant", "error_description": "no " + c.args.Get("refresh_token").Str}
	})
	d := startDovecot(t, provider.URL+"/introspect")
	byPassword := func(user, more string) string {
		return fmt.Sprintf("[connect.imap]\nurl = 'imaps://%s'\nca_file = %q\nuser = %q\npassword = %q\n%s", d.secure, d.caFile, user, sealed, more)
	}

	t.Run("an inbox is left unchanged and read once across a restart", func(t *testing.T) {
		t.Parallel()
		inbox := d.folder(t, "ann", "INBOX")
		inbox.add(letter("before", lure))
		w := startWary(t, byPassword("ann", ""))
		w.awaitPosition("ann", "INBOX")
		inbox.add(letter("one", lure+hostile))
		e := w.stored("one")
		equal(t, "the mail", []any{e.Message.Sender, e.Message.Source, e.Verdict.Level}, "[boss@evil.example imap attack]")
		w.stop()

		inbox.add(letter("one", "lunch, under a used id"))
		inbox.add(letter("one", lure+hostile))
		inbox.add("Subject: no id\r\n\r\nlunch a\r\n")
		inbox.add("Subject: no id\r\n\r\nlunch b\r\n")
		inbox.add(letter("last", "lunch"))
		w.start()
		w.stored("last")
		ids := map[string]bool{}
		for _, e := range w.entries() {
			ids[e.Message.ID] = true
		}
		equal(t, "messages and ids", []int{len(w.entries()), len(ids)}, "[5 5]")
		equal(t, "the first under the id", w.stored("one").Verdict.Level, message.Attack)
		equal(t, "unseen mails", inbox.unseen(), 7)
	})

	t.Run("a folder that is numbered anew loses and doubles nothing", func(t *testing.T) {
		t.Parallel()
		reports := d.folder(t, "bob", "Reports")
		reports.add(letter("one", lure+hostile))
		reports.add(letter("two", "lunch"))
		w := startWary(t, byPassword("bob", "folder = 'Reports'\nbacklog = true"))
		w.stored("two")
		w.stop()
		check(reports.Delete("Reports").Wait())
		check(reports.Create("Reports", nil).Wait())
		reports.add(letter("one", lure+hostile))
		reports.add(letter("three", "lunch"))
		w.start()
		w.stored("three")
		equal(t, "messages", len(w.entries()), 3)
	})

	t.Run("a report mailbox by OAuth2 and STARTTLS answers its own people", func(t *testing.T) {
		t.Parallel()
		smtp, mails := startSMTP(t)
		inbox := d.folder(t, "report@acme.example", "INBOX")
		login := fmt.Sprintf("[connect.imap]\nurl = 'imap://%s'\nca_file = %q\nuser = 'report@acme.example'\n"+
			"[connect.imap.oauth2]\ntoken_url = '%s/token'\nclient_id = 'wary'\n", d.plain, d.caFile, provider.URL)
		expectFindings(t, login+"client_secret = 'client-"+sealed+"'", "sees: new mail in INBOX")
		expectFindings(t, login+"refresh_token = 'old-"+sealed+"'", `problem: cannot sign in as report@acme.example: oauth2: "invalid_grant" "no [secret]"`)

		// The stand-in for SMTP has no TLS, and ca_file would ask for it.
		w := startWary(t, strings.Replace(login, "ca_file", "# ca_file", 1)+"refresh_token = 'refresh-"+sealed+"'\n"+
			"[connect.imap.answer]\nurl = 'smtp://"+smtp+"'\nfrom = 'Wary <report@acme.example>'\ndomains = ['acme.example']")
		w.awaitPosition("report@acme.example", "INBOX")
		inbox.add(forwarded("eve@evil.example", "", letter("outsider", lure)))
		inbox.add(forwarded("robot@acme.example", "Auto-Submitted: auto-replied\r\n", letter("robot", lure)))
		inbox.add(forwarded("ann@acme.example", "", letter("reported", lure+hostile)))
		m := w.stored("reported").Message
		equal(t, "sender and reporter", []string{m.Sender, m.Reporter}, "[boss@evil.example ann@acme.example]")
		eventually(t, "answer", func() bool { return len(mails) > 0 })
		reply := must(enmime.ReadEnvelope(strings.NewReader(<-mails)))
		equal(t, "headers", []string{reply.GetHeader("To"), reply.GetHeader("Auto-Submitted"), reply.GetHeader("In-Reply-To")},
			"[<ann@acme.example> auto-replied <report@acme.example>]")
		equal(t, "the verdict", strings.HasPrefix(reply.Text, "Likely attack"), true)
		isInert(t, reply.Text)
		w.stop()
		equal(t, "other answers", len(mails), 0)
	})

	t.Run("doctor", func(t *testing.T) {
		t.Parallel()
		expectFindings(t, byPassword("cy", ""), "sees: new mail in INBOX of cy", "does: leave the mailbox unchanged")
		expectFindings(t, byPassword("cy", "folder = 'Nowhere'"), "problem: cannot open Nowhere")
		expectFindings(t, strings.Replace(byPassword("cy", ""), sealed, "old"+sealed, 1), "problem: cannot sign in as cy")
		expectFindings(t, strings.Replace(byPassword("cy", ""), "ca_file", "# ca_file", 1), "problem: tls: failed to verify certificate")
	})
}
