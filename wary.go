// Package wary finds social engineering in chat, SMS, mail and social posts. Its models are built in, and it never uses
// the network.
//
// Make one [Scanner] and give it each message as it arrives. It remembers conversations, so it can warn of a con that
// is spread over several turns, and of a reply that gives something away.
package wary

import (
	"sync"

	"github.com/wary/wary/internal/config"
	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/read"
	"github.com/wary/wary/internal/text/restore"
)

type (
	// Message is one chat turn, text, mail or post. Only Text is required. Set Conversation and Sender to have it judged
	// after the ones before it, and Own when the protected person wrote it.
	Message = message.Message
	// Link is a link whose target is not spelt out in a message's text.
	Link = message.Link
	// Verdict is the judgement of a message: its Level, a Risk from 0 to 1, the Evidence and the Advice. Its offsets
	// count code points.
	Verdict = message.Verdict
	// Evidence is one reason for a verdict.
	Evidence = message.Evidence
	// Level says how much attention a message deserves.
	Level = message.Level
)

// The levels of a verdict.
const (
	Safe       = message.Safe
	Suspicious = message.Suspicious // worth a look
	Attack     = message.Attack     // interrupt someone
)

// Options configure a Scanner. The zero value is the default.
type Options struct {
	// Model is a folder that "wary train --from" wrote.
	Model string
	// Effort is "cascade", "fast" or "deep".
	Effort string
	// SuspiciousThreshold and AttackThreshold are the risks from which a message gets each level.
	SuspiciousThreshold, AttackThreshold float64
	// Config is a TOML file as the command takes it. Its organization, trust, campaigns, rules and response tables are read.
	Config string
}

// Scanner judges messages, and keeps their history in bounded memory. It is safe for concurrent use.
type Scanner struct {
	engine  *engine.Engine
	mutex   sync.Mutex
	history history.Memory
}

// New returns a scanner with no history.
func New(options Options) (*Scanner, error) {
	file, err := config.Load(options.Config)
	if err != nil {
		return nil, err
	}
	configured := engine.Options{
		Model: options.Model, Effort: analyze.Effort(options.Effort),
		Judge: judge.Settings{Suspicious: options.SuspiciousThreshold, Attack: options.AttackThreshold},
	}
	if err := configured.Configure(file, engine.Files{}); err != nil {
		return nil, err
	}
	e, err := engine.New(configured)
	if err != nil {
		return nil, err
	}
	return &Scanner{engine: e}, nil
}

// Scan judges a message and remembers it.
func (s *Scanner) Scan(m Message) (Verdict, error) { return first(s.judge(&s.history, m)) }

// ScanAll is Scan for each message in order, and is faster.
func (s *Scanner) ScanAll(messages []Message) ([]Verdict, error) {
	return s.judge(&s.history, messages...)
}

// Check judges a message without remembering it, as for a draft that is about to be sent.
func (s *Scanner) Check(m Message) (Verdict, error) {
	return first(s.judge(history.ReadOnly{Store: &s.history}, m))
}

func first(verdicts []Verdict, err error) (Verdict, error) {
	if err != nil {
		return Verdict{}, err
	}
	return verdicts[0], nil
}

func (s *Scanner) judge(store history.Store, messages ...Message) ([]Verdict, error) {
	bounded := make([]Message, len(messages))
	for i, m := range messages {
		read.Bound(&m)
		bounded[i] = m
	}
	findings, err := s.engine.Analyze(bounded)
	if err != nil {
		return nil, err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	verdicts := make([]Verdict, len(bounded))
	for i := range bounded {
		if verdicts[i], err = s.engine.Decide(&bounded[i], &findings[i], store); err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

// Restore returns the plain reading of a text, and whether the text was disguised. Honest text comes back unchanged.
func Restore(text string) (restored string, obfuscated bool) {
	result := restore.Text(text)
	return result.Text, result.Obfuscated
}
