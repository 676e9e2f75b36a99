package serve

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/detect/rule"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/evaluate"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/store"
)

const policySetting, policyVersionSetting = "policy/current", "policy/version"

// Policy holds the lists and rules that are kept in the database. They apply besides those of the configuration.
type Policy struct {
	Block []string `json:"block"`
	Allow []string `json:"allow"`
	// Rules is the text of a TOML file of rules. One with the name of a configured rule replaces it.
	Rules string `json:"rules"`
}

// judging is an engine with a policy in force.
type judging struct {
	version  string
	settings judge.Settings
	engine   *engine.Engine
}

func decodePolicy(stored string, err error) (Policy, error) {
	p := Policy{Block: []string{}, Allow: []string{}}
	if err == nil {
		err = json.Unmarshal([]byte(cmp.Or(stored, "{}")), &p)
	}
	return p, err
}

// Policy returns the stored lists and rules.
func (s *Service) Policy(ctx context.Context) (Policy, error) {
	return decodePolicy(s.Store.Get(ctx, policySetting))
}

// EditPolicy changes the stored lists and rules, and puts them in force. what describes the change in the audit log. It
// fails with ErrInvalid on a bad entry, or on a rule that does not compile or fails its own examples.
func (s *Service) EditPolicy(ctx context.Context, actor, what string, edit func(*Policy)) error {
	err := s.Store.Update(ctx, func(tx *store.Tx) error {
		p, err := decodePolicy(tx.Get(policySetting))
		if err != nil {
			return err
		}
		before := p.Rules
		edit(&p)
		for _, list := range []*[]string{&p.Block, &p.Allow} {
			*list = append([]string{}, slices.Compact(slices.Sorted(slices.Values(*list)))...)
		}
		next, added, err := s.apply(p)
		if err == nil && p.Rules != before {
			err = next.checkExamples(added)
		}
		if err != nil {
			return err
		}
		encoded, err := json.Marshal(p)
		return errors.Join(err, tx.Set(policySetting, string(encoded)), tx.Set(policyVersionSetting, rand.Text()), tx.Audit(actor, "edit policy", what))
	})
	if err != nil {
		return err
	}
	return s.reloadPolicy(ctx)
}

func (s *Service) reloadPolicy(ctx context.Context) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	version, err := s.Store.Get(ctx, policyVersionSetting)
	if current := s.judging.Load(); err != nil || current != nil && current.version == version {
		return err
	}
	p, err := s.Policy(ctx)
	if err != nil {
		return err
	}
	next, _, err := s.apply(p)
	if err == nil {
		next.version = version
		s.judging.Store(next)
	}
	return err
}

// apply adds a policy to the configured settings. It also returns the policy's own rules.
func (s *Service) apply(p Policy) (*judging, []rule.Rule, error) {
	settings, err := s.options.Settings()
	if err != nil {
		return nil, nil, err
	}
	added, err := parseRules(p.Rules)
	for _, entry := range p.Block {
		err = errors.Join(err, settings.Screen.Block.Add(entry))
	}
	for _, entry := range p.Allow {
		err = errors.Join(err, settings.Screen.Allow.Add(entry))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	settings.Rules = append(slices.DeleteFunc(slices.Clone(settings.Rules), func(old rule.Rule) bool {
		return slices.ContainsFunc(added, func(r rule.Rule) bool { return r.Name == old.Name })
	}), added...)
	e, err := s.options.Engine.With(settings)
	return &judging{settings: settings, engine: e}, added, err
}

func (j *judging) checkExamples(rules []rule.Rule) error {
	for i := range rules {
		failures, err := evaluate.RuleFailures(j.engine, j.settings, &rules[i])
		if err != nil {
			return err
		}
		if len(failures) > 0 {
			return fmt.Errorf("%w: %s", ErrInvalid, strings.Join(failures, "; "))
		}
	}
	return nil
}

// parseRules words its places for a text box, which has no file name.
func parseRules(text string) ([]rule.Rule, error) {
	rename := strings.NewReplacer("rules:", "rules, line ").Replace
	rules, err := rule.Parse("rules", text)
	if err != nil {
		return nil, errors.New(rename(err.Error()))
	}
	for _, r := range rules {
		for i := range r.Examples {
			r.Examples[i].Place = rename(r.Examples[i].Place)
		}
	}
	return rules, nil
}

// TryRules judges the stored messages since a time again, with a text in place of the stored rules, and visits each
// verdict that would differ. It reads at most the latest 20,000, from an empty history, and changes nothing.
func (s *Service) TryRules(ctx context.Context, rules string, since time.Time, visit func(*evaluate.Change) error) (totals evaluate.ReplayTotals, err error) {
	const most = 20_000
	p, err := s.Policy(ctx)
	if err != nil {
		return totals, err
	}
	p.Rules = rules
	next, added, err := s.apply(p)
	if err == nil {
		err = next.checkExamples(added)
	}
	if err != nil {
		return totals, err
	}
	latest, err := s.Store.Latest(ctx, store.Page{Limit: 1})
	if err != nil || len(latest) == 0 {
		return totals, err
	}
	failure := make(chan error, 1)
	messages := func(yield func(message.Message) bool) {
		for e, err := range s.Store.Entries(ctx, latest[0].Seq-most, since) {
			if err != nil {
				failure <- err
			}
			if err != nil || !yield(e.Message) {
				return
			}
		}
	}
	err = s.OnCore(ctx, func() (err error) {
		totals, err = evaluate.Replay(s.Engine(), next.engine, added, messages, visit)
		return err
	})
	if len(failure) > 0 {
		err = <-failure
	}
	return totals, err
}
