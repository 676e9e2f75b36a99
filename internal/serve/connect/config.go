package connect

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/wary/wary/internal/config"
)

var services = map[string]func() Connector{
	"slack":    func() Connector { return new(slackApp) },
	"telegram": func() Connector { return new(telegramBot) },
	"discord":  func() Connector { return new(discordBot) },
	"imap":     func() Connector { return new(mailbox) },
	"facebook": func() Connector { return new(facebookPage) },
}

// Load reads the tables [connect.SERVICE], or [[connect.SERVICE]] for several accounts. It contacts nobody.
func Load(file *config.File) (connectors []Connector, err error) {
	var tables map[string]any
	if err := file.Table("connect", &tables); err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for _, service := range slices.Sorted(maps.Keys(tables)) {
		accounts, _ := tables[service].([]map[string]any)
		if one, isOne := tables[service].(map[string]any); isOne {
			accounts = append(accounts, one)
		}
		if services[service] == nil || accounts == nil {
			return nil, fmt.Errorf("%s: connect.%s is not a connector's table: use [connect.slack], or telegram, discord, imap or facebook", file.Path(), service)
		}
		for _, table := range accounts {
			c := services[service]()
			b := c.core()
			b.Name, b.rest = service, 3*time.Second
			err := decode(table, c)
			if err == nil && (names[b.Name] || b.Name == "" || strings.ContainsAny(b.Name, "/#* ")) {
				err = fmt.Errorf("name %q: give each connector a name of its own, without spaces, /, # or *", b.Name)
			}
			if names[b.Name] = true; err == nil {
				err = c.prepare()
			}
			if err != nil {
				return nil, fmt.Errorf("%s: [connect.%s]: %w", file.Path(), service, b.scrubbed(err))
			}
			connectors = append(connectors, c)
		}
	}
	return connectors, nil
}

// decode fills a connector's settings, and refuses a key that it lacks.
func decode(table map[string]any, c Connector) error {
	text, err := toml.Marshal(table)
	if err != nil {
		return err
	}
	meta, err := toml.Decode(string(text), c)
	if err != nil {
		// The line number is not the file's.
		_, cause, _ := strings.Cut(err.Error(), "(last key ")
		return errors.New(cmp.Or(strings.Replace(cause, "):", ":", 1), err.Error()))
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("unknown setting %q", unknown[0])
	}
	return nil
}

// identifier is a service's id, written with or without quotes.
type identifier string

func (id *identifier) UnmarshalTOML(value any) error {
	*id = identifier(strings.TrimSpace(fmt.Sprint(value)))
	return nil
}

func numeric(setting string, ids ...identifier) error {
	for _, id := range ids {
		if _, err := strconv.ParseInt(string(id), 10, 64); err != nil && id != "" {
			return fmt.Errorf("%s: %q is not a numeric id", setting, id)
		}
	}
	return nil
}

// resolve replaces "env:NAME" or "file:PATH" with what it holds, and keeps the value out of errors.
func (b *base) resolve(setting string, value *string) error {
	if name, found := strings.CutPrefix(*value, "env:"); found {
		if *value = os.Getenv(name); *value == "" {
			return fmt.Errorf("%s: the variable %s is not set", setting, name)
		}
	} else if path, found := strings.CutPrefix(*value, "file:"); found {
		content, err := os.ReadFile(path)
		if err != nil {
			return fmt.Errorf("%s: %w", setting, err)
		}
		*value = string(content)
	}
	if *value = strings.TrimSpace(*value); *value == "" {
		return fmt.Errorf("%s is missing", setting)
	}
	b.keepSecret(*value)
	return nil
}

// webAddress sets the address of a service's API.
func (b *base) webAddress(usual string) (err error) {
	b.URL = strings.TrimRight(cmp.Or(b.URL, usual), "/")
	b.address, err = parseAddress("url", b.URL, "http")
	return err
}

// parseAddress accepts a scheme, or the same with an s. Plain HTTP is for loopback only.
func parseAddress(setting, text, scheme string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.User != nil || address.Scheme != scheme && address.Scheme != scheme+"s" {
		return nil, fmt.Errorf("%s must have the form %ss://HOST, without a password", setting, scheme)
	}
	if address.Scheme == "http" && !isLoopback(address) {
		return nil, fmt.Errorf("%s: use https, since the token would cross the network in the clear", setting)
	}
	return address, nil
}

func isLoopback(address *url.URL) bool {
	ip, err := netip.ParseAddr(address.Hostname())
	return address.Hostname() == "localhost" || err == nil && ip.IsLoopback()
}

// polling is the setting of a connector that has to ask for news.
type polling struct {
	Every time.Duration `toml:"every"`
}

func (p *polling) prepare(usual time.Duration) error {
	if p.Every = cmp.Or(p.Every, usual); p.Every < time.Second {
		return errors.New(`every must be at least a second, written as in "30s"`)
	}
	return nil
}
