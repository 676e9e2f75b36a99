package connect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/read"
	"github.com/wary/wary/internal/store"
)

type verb string

const (
	verbAlert  verb = "alert"
	verbDelete verb = "delete"
	verbMute   verb = "mute"
	verbBan    verb = "ban"
	verbUndo   verb = "undo"
	verbReal   verb = "real"
	verbFine   verb = "fine"
	verbUnmute verb = "unmute"
	verbUnban  verb = "unban"
)

const muteSpan = 24 * time.Hour

// moderating holds the settings of a connector that can act in a group.
type moderating struct {
	alerting
	// Moderators may press the buttons. Without any, cards have none.
	Moderators []identifier `toml:"moderators"`
	// OnAttack is done without being asked. It is never a ban.
	OnAttack verb `toml:"on_attack"`
}

func (m *moderating) prepare() error {
	if m.OnAttack = cmp.Or(m.OnAttack, verbAlert); !slices.Contains([]verb{verbAlert, verbDelete, verbMute}, m.OnAttack) {
		return fmt.Errorf("on_attack %q: use alert, delete or mute", m.OnAttack)
	}
	if m.OnAttack != verbAlert && (m.Alerts == "" || len(m.Moderators) == 0) {
		return errors.New("on_attack needs alerts and moderators, so that somebody sees what was done and can undo it")
	}
	return cmp.Or(m.alerting.prepare(), numeric("alerts", m.Alerts), numeric("moderators", m.Moderators...))
}

func (m *moderating) examine(c *Checkup, find func(chat string) (string, error)) {
	m.alerting.examine(c, find)
	if len(m.Moderators) > 0 {
		c.add(Does, "take orders from %s", count(len(m.Moderators), "moderator"))
	}
	if m.OnAttack == verbAlert {
		c.add(Does, "nothing to a message or its sender without being asked")
	} else {
		c.add(Does, "%s on an attack without being asked, but not to a regular", m.OnAttack)
	}
}

// target is a message and its sender, by the service's ids. An account such as "telegram:user12" is the user "user12".
type target struct{ chat, message, user string }

func targetOf(e *store.Entry) (t target) {
	t.chat, t.message = read.Locate(&e.Message)
	_, t.user, _ = strings.Cut(e.Message.Sender, ":")
	return t
}

// order is a pressed button. It covers the alert's messages up to Through.
type order struct {
	Verb    verb  `json:"verb"`
	Through int64 `json:"through"`
}

// deeds are what was done about an alert. Muted and Banned hold a message of each sender.
type deeds struct {
	// Obeyed counts the finished orders, and Reached is the last message that the next one has dealt with.
	Obeyed  int     `json:"obeyed,omitempty"`
	Reached int64   `json:"reached,omitempty"`
	Deleted []int64 `json:"deleted,omitempty"`
	Muted   []int64 `json:"muted,omitempty"`
	Banned  []int64 `json:"banned,omitempty"`
	// Held has a checksum for each mute and ban in force, so that none is made twice.
	Held    []uint32 `json:"held,omitempty"`
	Spared  int      `json:"spared,omitempty"`
	Undone  bool     `json:"undone,omitempty"`
	Refusal string   `json:"refusal,omitempty"`
}

func (d *deeds) summary() (lines []string) {
	note := func(n int, format, noun string) {
		if n > 0 {
			lines = append(lines, fmt.Sprintf(format, count(n, noun)))
		}
	}
	note(len(d.Deleted), "Deleted %s.", "message")
	note(len(d.Muted), "Muted %s for a day.", "sender")
	note(len(d.Banned), "Banned %s.", "sender")
	note(d.Spared, "Left alone: %s from regulars or moderators.", "message")
	if d.Undone {
		lines = append(lines, "Mutes and bans were lifted.")
	}
	if d.Refusal != "" {
		lines = append(lines, "Failed: "+inert(d.Refusal, 150))
	}
	return lines
}

// moderator carries out orders. A press only stores its order, so that a restart in the middle of a raid finishes it.
type moderator struct {
	*base
	*moderating
	act func(context.Context, verb, target) error
}

// newModerator starts a desk whose cards have buttons.
func newModerator(d *desk, settings *moderating, act func(context.Context, verb, target) error) *moderator {
	m := &moderator{d.base, settings, act}
	d.alerting, d.moderator, d.react = &settings.alerting, m, m.react
	d.start()
	return m
}

func (m *moderator) buttons(alert int64, shown *store.Entry) (buttons []button) {
	if len(m.Moderators) == 0 {
		return nil
	}
	verbs := []verb{verbReal, verbFine, verbUndo}
	if shown.Message.Source == m.Name {
		verbs = append([]verb{verbDelete, verbMute, verbBan}, verbs...)
	}
	for _, v := range verbs {
		buttons = append(buttons, button{strings.ToUpper(string(v[:1])) + string(v[1:]), fmt.Sprint(v, ":", alert)})
	}
	return buttons
}

// press takes a button's data, and returns what to tell the person who pressed it.
func (m *moderator) press(ctx context.Context, chat, user, data string) (string, error) {
	if chat != string(m.Alerts) || !slices.Contains(m.Moderators, identifier(user)) {
		return "Only the moderators in Wary's configuration may do this. Your id is " + user + ".", nil
	}
	name, number, _ := strings.Cut(data, ":")
	id, _ := strconv.ParseInt(number, 10, 64)
	var f file
	if err := m.load(ctx, fmt.Sprint("alert/", id), &f); err != nil || f.Card.ID == "" {
		return "This alert is not known.", err
	}
	v, actor := verb(name), m.Name+":"+user
	var err error
	switch v {
	case verbDelete, verbMute, verbBan:
		err = m.enter(ctx, actor, id, order{v, f.Seen})
	case verbReal, verbFine, verbUndo:
		ruling := map[verb]trust.Ruling{verbReal: trust.Real, verbFine: trust.Fine, verbUndo: trust.Withdrawn}[v]
		if _, err = m.service.Rule(ctx, actor, id, store.Feedback{Ruling: ruling}); err == nil && v != verbReal {
			err = m.enter(ctx, actor, id, order{Verb: verbUndo})
		}
	default:
		return "This button is not known.", nil
	}
	if errors.Is(err, store.ErrNotFound) {
		return "This alert was removed.", nil
	}
	return "Noted. The card will show the result.", err
}

// enter stores an order, and gives the alert a new revision so that the desk comes back to it.
func (m *moderator) enter(ctx context.Context, actor string, id int64, o order) error {
	key := m.key(fmt.Sprint("orders/", id))
	return m.service.Store.Update(ctx, func(tx *store.Tx) error {
		alert, err := tx.Alert(id)
		if err != nil {
			return err
		}
		stored, err := tx.Get(key)
		if err != nil {
			return err
		}
		var orders []order
		if err := json.Unmarshal([]byte(cmp.Or(stored, "[]")), &orders); err != nil {
			return err
		}
		encoded, err := json.Marshal(append(orders, o))
		return errors.Join(err, tx.Set(key, string(encoded)), tx.SaveAlert(&alert), tx.Audit(actor, string(o.Verb), fmt.Sprint("alert ", id)))
	})
}

// obey carries out an alert's waiting orders.
func (m *moderator) obey(ctx context.Context, id int64, f *file) error {
	var orders []order
	if err := m.load(ctx, fmt.Sprint("orders/", id), &orders); err != nil {
		return err
	}
	for ; f.Obeyed < len(orders); f.Obeyed, f.Reached = f.Obeyed+1, 0 {
		if f.Reached == 0 {
			f.Spared, f.Refusal = 0, ""
		}
		carryOut := m.sweep
		if orders[f.Obeyed].Verb == verbUndo {
			carryOut = m.undo
		}
		if err := carryOut(ctx, id, orders[f.Obeyed], f); err != nil {
			return err
		}
	}
	return nil
}

// sweep applies an order to an alert's messages. A regular is touched only when the card shows their message.
func (m *moderator) sweep(ctx context.Context, id int64, o order, f *file) error {
	shown, err := m.service.Store.Entry(ctx, f.Shown)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	for e, err := range m.service.Store.AllInAlert(ctx, id) {
		if err != nil || e.Seq > o.Through {
			return err
		}
		if e.Seq <= f.Reached || e.Message.Source != m.Name || e.Message.Own {
			continue
		}
		if err := m.apply(ctx, o.Verb, &e, e.Message.Sender != shown.Message.Sender, f); err != nil {
			return err
		}
		f.Reached = e.Seq
	}
	return nil
}

// react does what on_attack says. It leaves alone whoever only passed on another's words, as they may be warning others.
func (m *moderator) react(ctx context.Context, e *store.Entry, f *file) error {
	if m.OnAttack == verbAlert || f.Undone || e.Message.Text == "" {
		return nil
	}
	before := len(f.Deleted) + len(f.Muted)
	err := m.apply(ctx, verbDelete, e, true, f)
	if err == nil && m.OnAttack == verbMute {
		spared := f.Spared
		err = m.apply(ctx, verbMute, e, true, f)
		f.Spared = spared
	}
	if err != nil || len(f.Deleted)+len(f.Muted) == before {
		return err
	}
	return m.service.Store.Audit(ctx, m.Name, string(m.OnAttack), fmt.Sprintf("message %d of alert %d, by on_attack", e.Seq, e.Alert))
}

func (m *moderator) apply(ctx context.Context, v verb, e *store.Entry, spareRegular bool, f *file) error {
	t := targetOf(e)
	spare := slices.Contains(m.Moderators, identifier(strings.TrimPrefix(t.user, "user")))
	if !spare && spareRegular {
		var err error
		if spare, err = m.isRegular(ctx, e); err != nil {
			return err
		}
	}
	if spare {
		f.Spared++
		return nil
	}
	// A chat of Discord's is a server and a channel, and a ban holds for the server.
	group, _, _ := strings.Cut(t.chat, "/")
	done, sum := &f.Deleted, checksum([]any{v, group, t.user})
	switch v {
	case verbMute:
		done = &f.Muted
	case verbBan:
		done = &f.Banned
	}
	if slices.Contains(*done, e.Seq) || slices.Contains(f.Held, sum) {
		return nil
	}
	if err := m.act(ctx, v, t); err != nil {
		return m.noteRefusal(ctx, v, err, f)
	}
	if *done = append(*done, e.Seq); v == verbDelete {
		return nil
	}
	// Saved at once, or a crash would leave a ban that nobody can undo.
	f.Held, f.Undone = append(f.Held, sum), false
	return m.save(ctx, fmt.Sprint("alert/", e.Alert), f)
}

// noteRefusal puts a refusal on the card, and returns an error that is worth another try.
func (m *moderator) noteRefusal(ctx context.Context, v verb, err error, f *file) error {
	if errors.Is(err, errUnavailable) || ctx.Err() != nil {
		return err
	}
	f.Refusal = m.scrub(fmt.Sprint(v, ": ", err))
	return nil
}

// undo lifts the mutes and bans. Those that the service refuses to lift stay listed.
func (m *moderator) undo(ctx context.Context, _ int64, _ order, f *file) error {
	lift := func(v verb, held *[]int64) error {
		for i, seq := range slices.Backward(*held) {
			e, err := m.service.Store.Entry(ctx, seq)
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				return err
			}
			if err == nil {
				err = m.act(ctx, v, targetOf(&e))
			}
			if err == nil {
				*held = slices.Delete(*held, i, i+1)
			} else if err := m.noteRefusal(ctx, v, err, f); err != nil {
				return err
			}
		}
		return nil
	}
	if err := lift(verbUnban, &f.Banned); err != nil {
		return err
	}
	err := lift(verbUnmute, &f.Muted)
	f.Held, f.Undone = nil, len(f.Banned)+len(f.Muted) == 0
	return err
}

// isRegular reports whether a sender is trusted, or wrote several safe messages more than a day before this one.
func (m *moderator) isRegular(ctx context.Context, e *store.Entry) (bool, error) {
	const leastMessages = 5
	if slices.Contains([]string{"allowed", "good", "member"}, e.Verdict.Standing) {
		return true, nil
	}
	earlier, err := m.service.Store.FromSender(ctx, e.Message.Sender, store.Page{Before: e.Seq})
	earlier = slices.DeleteFunc(earlier, func(past store.Entry) bool {
		return past.Alert != 0 || e.Message.Time.Sub(past.Message.Time) < 24*time.Hour
	})
	return len(earlier) >= leastMessages, err
}
