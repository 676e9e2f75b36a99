package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wary/wary/internal/message"
)

const (
	// timelineTurns is the most turns that a conversation keeps, and latestTurns how many of them are always the last.
	timelineTurns, latestTurns = 10, 3
	// turnSize is the most code points kept of a turn.
	turnSize = 160
	// liveConversations is how many conversations are sure to keep their turns while none is flagged.
	liveConversations = 4096
)

// worst keeps the worst messages and their conversations in bounded memory.
type worst struct {
	opts Options
	// cards are ordered worst first.
	cards               []*card
	attacks, suspicious int
	// recent and older are two generations of conversations. The older one is dropped when the recent one is full.
	recent, older map[conversationKey]*conversation
}

// card is a flagged message, or the worst message of a flagged conversation.
type card struct {
	message message.Message
	verdict message.Verdict
	thread  *conversation
}

type conversationKey struct{ source, id string }

type conversation struct {
	key            conversationKey
	turns          []turn
	count, flagged int
	leaked         bool
	leakRisk       float64
	ledger         *message.Ledger
	// leakAdvice is what to do now that something was given away.
	leakAdvice string
}

type turn struct {
	number int
	// text is masked, but not yet inert.
	speaker, text string
	level         message.Level
	risk          float64
	own, leak     bool
}

func (t turn) isFlagged() bool { return t.leak || t.level != message.Safe }

func newWorst(opts Options, top int) worst {
	opts.Top = cmp.Or(opts.Top, top)
	return worst{opts: opts, recent: map[conversationKey]*conversation{}}
}

func (w *worst) Write(m *message.Message, v *message.Verdict) error {
	var thread *conversation
	if m.Conversation != "" {
		thread = w.conversation(conversationKey{m.Source, m.Conversation})
		thread.add(m, v, newMasker(m, v, w.opts.ShowSecrets).text)
	}
	switch {
	case v.Level == message.Attack:
		w.attacks++
	case v.Level == message.Suspicious || v.Leak:
		w.suspicious++
	default:
		return nil
	}
	w.keep(&card{*m, *v, thread})
	return nil
}

func (w *worst) conversation(key conversationKey) *conversation {
	if thread := w.recent[key]; thread != nil {
		return thread
	}
	thread := w.older[key]
	if thread == nil {
		thread = &conversation{key: key}
	}
	if len(w.recent) >= liveConversations+len(w.cards) {
		w.older, w.recent = w.recent, map[conversationKey]*conversation{}
		for _, c := range w.cards {
			if c.thread != nil {
				w.recent[c.thread.key] = c.thread
			}
		}
	}
	w.recent[key] = thread
	return thread
}

func (c *conversation) add(m *message.Message, v *message.Verdict, masked string) {
	c.count++
	next := turn{
		number: c.count, speaker: strings.Clone(clip(cmp.Or(m.SenderName, m.Sender), turnSize)), text: strings.Clone(clip(masked, turnSize)),
		level: v.Level, risk: v.Risk, own: m.Own, leak: v.Leak,
	}
	if next.isFlagged() {
		c.flagged++
	}
	if v.Leak {
		c.leaked, c.leakAdvice = true, v.Advice
	}
	if v.Ledger != nil {
		c.ledger = v.Ledger
	}
	c.leakRisk = max(c.leakRisk, v.LeakRisk)
	if c.turns = append(c.turns, next); len(c.turns) > timelineTurns {
		// Quiet turns go first, then flagged ones, so that filler cannot push the attack or the leak out of view.
		old := c.turns[:len(c.turns)-latestTurns]
		drop := slices.IndexFunc(old, func(t turn) bool { return !t.isFlagged() })
		if drop < 0 {
			drop = max(0, slices.IndexFunc(old, func(t turn) bool { return !t.leak }))
		}
		c.turns = slices.Delete(c.turns, drop, drop+1)
	}
}

// keep puts a card in its place. A conversation has one card, for the outsider's worst message.
func (w *worst) keep(next *card) {
	if at := slices.IndexFunc(w.cards, func(c *card) bool { return c.thread != nil && c.thread == next.thread }); at >= 0 {
		if held := w.cards[at]; held.explains() >= next.explains() {
			next = held
		}
		w.cards = slices.Delete(w.cards, at, at+1)
	}
	at := len(w.cards)
	for at > 0 && next.severity() > w.cards[at-1].severity() {
		at--
	}
	w.cards = slices.Insert(w.cards, at, next)
	w.cards = slices.Delete(w.cards, min(len(w.cards), w.opts.Top), len(w.cards))
}

func (c *card) leaked() bool { return c.verdict.Leak || c.thread != nil && c.thread.leaked }

// alarm orders by level and then by risk.
func (c *card) alarm() float64 {
	if c.verdict.Level == message.Attack {
		return 2 + c.verdict.Risk
	}
	return c.verdict.Risk
}

func (c *card) severity() float64 {
	if c.leaked() {
		return 4 + c.alarm()
	}
	return c.alarm()
}

// explains ranks the messages of one conversation: the lure says more than the answer to it.
func (c *card) explains() float64 {
	if c.message.Own {
		return c.alarm() - 4
	}
	return c.alarm()
}

func (w *worst) Flush() error { return nil }

// unshown counts the flagged messages that no card stands for.
func (w *worst) unshown() int {
	count := w.attacks + w.suspicious
	for _, c := range w.cards {
		if c.thread != nil {
			count -= c.thread.flagged
		} else {
			count--
		}
	}
	return count
}
