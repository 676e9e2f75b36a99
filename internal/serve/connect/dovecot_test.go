//go:build unix

package connect

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
)

// dovecot is a private Dovecot on loopback. Any user signs in with the password sealed.
type dovecot struct {
	plain, secure, caFile string
}

const dovecotSettings = `
base_dir = %[1]s/run
state_dir = %[1]s/state
log_path = %[1]s/log
protocols = imap
listen = 127.0.0.1
default_login_user = %[2]s
default_internal_user = %[3]s
default_internal_group = %[4]s
first_valid_uid = 1
first_valid_gid = 1
mail_location = maildir:%[1]s/mail/%%u
mail_fsync = never
ssl_cert = <%[1]s/cert.pem
ssl_key = <%[1]s/key.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
passdb {
  driver = static
  mechanisms = plain
  args = password=` + sealed + `
}
passdb {
  driver = oauth2
  mechanisms = xoauth2
  args = %[1]s/oauth2.conf
}
userdb {
  driver = static
  args = uid=%[3]s gid=%[4]s home=%[1]s/mail/%%u
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = %[5]s
  }
  inet_listener imaps {
    port = %[6]s
  }
}
`

func freePort() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// startDovecot asks introspection about OAuth2 tokens.
func startDovecot(t *testing.T, introspection string) *dovecot {
	found, _ := exec.LookPath("dovecot")
	program := cmp.Or(found, "/usr/sbin/dovecot")
	if _, err := os.Stat(program); err != nil {
		if os.Getenv("WARY_NO_SKIP") == "1" {
			t.Fatal("Dovecot is not installed: install dovecot-imapd")
		}
		t.Skip("Dovecot is not installed: install dovecot-imapd")
	}
	// Dovecot's other users must reach the folder, and a socket's path must be short.
	dir := must(os.MkdirTemp("", "dovecot"))
	t.Cleanup(func() { os.RemoveAll(dir) })
	check(os.Mkdir(filepath.Join(dir, "mail"), 0o700))
	check(cmp.Or(os.Chmod(dir, 0o755), os.Chmod(filepath.Join(dir, "mail"), 0o777)))
	login, internal, group := "dovenull", "dovecot", "dovecot"
	if me := must(user.Current()); me.Uid != "0" {
		login, internal, group = me.Username, me.Username, must(user.LookupGroupId(me.Gid)).Name
	}
	// It lends its certificate for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	plain, secure := freePort(), freePort()
	for name, content := range map[string][]byte{
		"cert.pem":     pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		"key.pem":      pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))}),
		"oauth2.conf":  []byte("introspection_mode = post\nusername_attribute = email\nintrospection_url = " + introspection + "\n"),
		"dovecot.conf": fmt.Appendf(nil, dovecotSettings, dir, login, internal, group, plain, secure),
	} {
		check(os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	server := exec.Command(program, "-F", "-c", filepath.Join(dir, "dovecot.conf"))
	output := must(os.Create(filepath.Join(dir, "log")))
	defer output.Close()
	// Dovecot signals its whole process group when it stops.
	server.Stderr, server.SysProcAttr = output, &syscall.SysProcAttr{Setpgid: true}
	check(server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		if _ = server.Wait(); t.Failed() {
			t.Logf("Dovecot's log:\n%s", must(os.ReadFile(output.Name())))
		}
	})
	eventually(t, "Dovecot", func() bool {
		_, err := os.Stat(filepath.Join(dir, "run", "master.pid"))
		return err == nil
	})
	return &dovecot{"127.0.0.1:" + plain, "127.0.0.1:" + secure, filepath.Join(dir, "cert.pem")}
}

// folder is a user's own session.
type folder struct {
	*imapclient.Client
	name string
}

func (d *dovecot) folder(t *testing.T, user, name string) folder {
	client := must(imapclient.DialInsecure(d.plain, nil))
	t.Cleanup(func() { client.Close() })
	check(client.Login(user, sealed).Wait())
	if name != "INBOX" {
		check(client.Create(name, nil).Wait())
	}
	return folder{client, name}
}

func (f folder) add(mail string) {
	command := f.Append(f.name, int64(len(mail)), nil)
	must(command.Write([]byte(mail)))
	check(command.Close())
	must(command.Wait())
}

func (f folder) unseen() uint32 {
	return *must(f.Status(f.name, &imap.StatusOptions{NumUnseen: true}).Wait()).NumUnseen
}
