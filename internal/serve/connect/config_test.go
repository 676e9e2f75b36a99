package connect

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Load contacts nobody, so no address here is ever reached.
func TestBadSettingsAreNamed(t *testing.T) {
	const telegram = "[[connect.telegram]]\nurl = 'http://127.0.0.1:0'\ntoken = '1:" + sealed + "'\n"
	const imap = "[connect.imap]\nurl = 'imaps://127.0.0.1:0'\nuser = 'a'\n"
	for settings, want := range map[string]string{
		"[connect.slak]":                  "connect.slak is not a connector's table",
		telegram + "group = [1]":          `unknown setting "group"`,
		telegram + "groups = 5":           `"groups": incompatible types`,
		telegram + "groups = ['@name']":   `"@name" is not a numeric id`,
		telegram + telegram:               "a name of its own",
		telegram + "on_attack = 'ban'":    "use alert, delete or mute",
		telegram + "on_attack = 'mute'":   "needs alerts and moderators",
		telegram + "alert_level = 'safe'": "use attack or suspicious",
		imap:                              "either password or an oauth2 table",
		imap + "password='p'\nevery=30":   "at least a second",

		strings.Replace(telegram, "127.0.0.1:0", "bot.invalid", 1): "use https",
		strings.Replace(telegram, "//", "//a:"+sealed+"@", 1):      "without a password",
		strings.Replace(telegram, "1:"+sealed, "1: "+sealed, 1):    "as BotFather gave it",
	} {
		if _, err := load(t, settings); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), sealed) {
			t.Errorf("%q: got %v, want %q", settings, err, want)
		}
	}
}

func TestSecretsComeFromVariablesAndFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "token")
	check(os.WriteFile(path, []byte("2:b\n"), 0o600))
	t.Setenv("BOT_TOKEN", "1:a")
	const table = "[[connect.telegram]]\nurl = 'http://127.0.0.1:0'\n"
	bots := must(load(t, table+"token = 'env:BOT_TOKEN'\n"+table+"name = 'second'\ntoken = 'file:"+path+"'"))
	equal(t, "tokens", []string{bots[0].(*telegramBot).Token, bots[1].(*telegramBot).Token}, "[1:a 2:b]")
}
