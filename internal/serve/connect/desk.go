package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
)

// alerting holds the settings of a connector that can post alerts.
type alerting struct {
	// Alerts is the chat that they go to. Without it, they show only in the console.
	Alerts identifier `toml:"alerts"`
	// AlertsFor names other sources whose alerts the chat may see, or is "*".
	AlertsFor  []string      `toml:"alerts_for"`
	AlertLevel message.Level `toml:"alert_level"`
}

func (a *alerting) prepare() error {
	if a.AlertLevel = cmp.Or(a.AlertLevel, message.Attack); a.AlertLevel != message.Attack && a.AlertLevel != message.Suspicious {
		return fmt.Errorf("alert_level %q: use attack or suspicious", a.AlertLevel)
	}
	return nil
}

// examine reports whether the alerts' chat is there, by a function that returns its title.
func (a *alerting) examine(c *Checkup, find func(chat string) (string, error)) {
	if a.Alerts == "" {
		c.add(Does, "show alerts only in the console, as alerts is not set")
	} else if title, err := find(string(a.Alerts)); err != nil {
		c.add(Problem, "alerts cannot be posted to %s: %v", a.Alerts, err)
	} else {
		c.add(Does, "post alerts to %s", title)
	}
}

// poster shows a card in a chat, in place of the message id unless that is empty, and returns the message's id.
type poster func(ctx context.Context, chat, id string, c card) (string, error)

// errGone says that somebody removed a card.
var errGone = errors.New("the card is gone")

// desk keeps one card for each alert up to date in a chat.
type desk struct {
	*base
	*alerting
	post poster
	// react, if set, is called for each of the connector's own attacks, in order.
	react func(context.Context, *store.Entry, *file) error
	// moderator, if set, carries out what the buttons ask for.
	moderator *moderator

	pace *rate.Limiter
	// opened holds the times of the latest cards.
	opened []time.Time
	// raidLock guards the stored raid.
	raidLock sync.Mutex
}

// posted is a card as it was last shown.
type posted struct {
	ID  string `json:"id,omitempty"`
	Sum uint32 `json:"sum,omitempty"`
}

// file is what a desk has done about an alert. It names messages by Seq, so it holds nothing that they said.
type file struct {
	Card posted `json:"card"`
	// Folded is set when the alert was counted in a raid's card, in place of having its own.
	Folded bool `json:"folded,omitempty"`
	// Seen is the last message looked at, and Shown the riskiest that the chat may see.
	Seen  int64   `json:"seen"`
	Shown int64   `json:"shown,omitempty"`
	Risk  float64 `json:"risk,omitempty"`
	Leaks int     `json:"leaks,omitempty"`
	// Warned holds checksums of the people who were warned.
	Warned []uint32 `json:"warned,omitempty"`
	deeds
}

func checksum(value any) uint32 { return crc32.ChecksumIEEE(fmt.Append(nil, value)) }

func (d *desk) start() {
	d.pace = rate.NewLimiter(rate.Every(d.rest), 1)
	d.service.Follow(d.Name+" alerts", d.rest, func(ctx context.Context, alert store.Alert) error { return d.scrubbed(d.deliver(ctx, &alert)) })
	d.service.Every(d.Name+" raid", d.rest, func(ctx context.Context) error { return d.scrubbed(d.showRaid(ctx)) })
}

func (d *desk) deliver(ctx context.Context, alert *store.Alert) (err error) {
	var f file
	name := fmt.Sprint("alert/", alert.ID)
	if err := d.load(ctx, name, &f); err != nil {
		return err
	}
	defer func() {
		if f.Seen != 0 {
			err = errors.Join(err, d.save(ctx, name, &f))
		}
	}()
	if err := d.takeNews(ctx, alert, &f); err != nil {
		return err
	}
	if d.moderator != nil {
		if err := d.moderator.obey(ctx, alert.ID, &f); err != nil {
			return err
		}
	}
	if d.Alerts == "" || f.Shown == 0 || f.Card.ID == "" && alert.Ruling != "" {
		return nil
	}
	// A leak, or anything that may need undoing, always gets a card.
	if f.Card.ID == "" && f.Leaks == 0 && len(f.Muted) == 0 {
		if !f.Folded {
			f.Folded, err = d.foldIntoRaid(ctx)
		}
		if f.Folded || err != nil {
			return err
		}
	}
	c, err := d.cardOf(ctx, alert, &f)
	if errors.Is(err, store.ErrNotFound) {
		c, err = newCard("This alert's message was removed", "It is no longer stored."), nil
	}
	if err != nil {
		return err
	}
	isNew := f.Card.ID == ""
	if err = d.show(ctx, &f.Card, c); err == nil && isNew {
		d.opened = append(d.opened[max(len(d.opened)-mostCards, 0):], time.Now())
	}
	return err
}

// takeNews looks at the messages that joined an alert since the last time.
func (d *desk) takeNews(ctx context.Context, alert *store.Alert, f *file) error {
	var news []store.Entry
	for page := (store.Page{}); ; {
		entries, err := d.service.Store.InAlert(ctx, alert.ID, page)
		if err != nil {
			return err
		}
		for _, e := range slices.Backward(entries) {
			source := e.Message.Source
			if e.Seq > f.Seen && (source == d.Name || slices.Contains(d.AlertsFor, source) || slices.Contains(d.AlertsFor, "*")) {
				news = append(news, e)
			}
		}
		if len(entries) < store.DefaultLimit || entries[0].Seq <= f.Seen {
			break
		}
		page.Before = entries[0].Seq
	}
	for _, e := range slices.Backward(news) {
		v := &e.Verdict
		if d.react != nil && e.Message.Source == d.Name && v.Level == message.Attack && !e.Message.Own && alert.Ruling == "" {
			if err := d.react(ctx, &e, f); err != nil {
				return err
			}
		}
		if f.Seen = e.Seq; v.Leak {
			f.Leaks++
		}
		if (v.Leak || v.Level == message.Attack || v.Level == d.AlertLevel) && (f.Shown == 0 || v.Risk > f.Risk) {
			f.Shown, f.Risk = e.Seq, v.Risk
		}
	}
	return nil
}

func (d *desk) cardOf(ctx context.Context, alert *store.Alert, f *file) (card, error) {
	e, err := d.service.Store.Entry(ctx, f.Shown)
	if err != nil {
		return card{}, err
	}
	title := headline(&e.Verdict)
	if alert.Messages > 1 {
		title += ". " + count(alert.Messages, "message") + " from " + count(len(alert.Senders), "sender")
		if len(alert.Senders) == store.MaxListed {
			title += " or more"
		}
	}
	if f.Leaks > 0 && !e.Verdict.Leak {
		title += ". Something sensitive was given away"
	}
	if alert.Ruling != "" {
		title += ". Marked " + string(alert.Ruling)
	}
	place := e.Message.Source
	if chat, _ := read.Locate(&e.Message); place == d.Name {
		if title, known := d.titles.Load(chat); known {
			place += fmt.Sprint(", ", title)
		}
	}
	c := newCard(title, slices.Concat(f.summary(), []string{"In: " + inert(place, 80)}, describe(&e))...)
	if c.Link = fmt.Sprint(d.service.URL, "/alerts/", alert.ID); d.moderator != nil {
		c.Buttons = d.moderator.buttons(alert.ID, &e)
	}
	return c, nil
}

// show posts a card or brings it up to date.
func (d *desk) show(ctx context.Context, shown *posted, c card) error {
	if shown.ID != "" && shown.Sum == checksum(c) {
		return nil
	}
	if err := d.pace.Wait(ctx); err != nil {
		return err
	}
	// A post that is cut off may have arrived, and would come twice.
	posting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { serve.Sleep(posting, 3*time.Second); cancel() })()
	id, err := d.post(posting, string(d.Alerts), shown.ID, c)
	if errors.Is(err, errGone) && shown.ID != "" {
		*shown = posted{}
		return d.show(ctx, shown, c)
	}
	if err == nil {
		*shown = posted{id, checksum(c)}
	}
	return err
}
