package serve

import (
	"context"
	"fmt"
	"strconv"

	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/store"
)

// A ruling reaches the first of an alert's distinct texts and senders, so an undo reaches them however it has grown.
const mostRuledTexts, mostRuledSenders = 50, 5000

// Rule records a person's word on an alert in place of any earlier one, and takes the alert off the queue. It changes
// later verdicts on near-duplicates at once, and on the senders if asked. The zero Feedback undoes it.
func (s *Service) Rule(ctx context.Context, actor string, alertID int64, feedback store.Feedback) (alert store.Alert, err error) {
	switch feedback.Ruling {
	case trust.Withdrawn:
		feedback = store.Feedback{}
	case trust.Real, trust.Fine:
	default:
		return alert, fmt.Errorf("%w ruling %q: use real or fine", ErrInvalid, feedback.Ruling)
	}
	samples, senders, err := s.ruledParts(ctx, alertID)
	if err != nil {
		return alert, err
	}
	samples, findings, err := s.analyze(ctx, samples)
	if err != nil {
		return alert, err
	}
	name, onSender := "alert "+strconv.FormatInt(alertID, 10), trust.Withdrawn
	if feedback.OnSender {
		onSender = feedback.Ruling
	}
	defer s.alertsChanged.send()
	err = s.Store.Update(ctx, func(tx *store.Tx) (err error) {
		if alert, err = tx.Alert(alertID); err != nil {
			return err
		}
		for i := range samples {
			if err := history.RuleOnDuplicates(tx, &samples[i], &findings[i], name, feedback.Ruling); err != nil {
				return err
			}
		}
		if feedback.OnSender || alert.OnSender {
			for sender := range senders {
				if err := history.RuleOnSender(tx, sender, name, onSender); err != nil {
					return err
				}
			}
		}
		alert.Feedback = feedback
		if err := tx.SaveAlert(&alert); err != nil {
			return err
		}
		if feedback.Ruling == trust.Withdrawn {
			return tx.Audit(actor, "undo ruling", name)
		}
		return tx.Audit(actor, "rule "+string(feedback.Ruling), fmt.Sprintf("%s (sender: %t, teach: %t)", name, feedback.OnSender, feedback.Teach))
	})
	return alert, err
}

func (s *Service) ruledParts(ctx context.Context, alertID int64) (samples []message.Message, senders map[string]bool, err error) {
	texts, senders := map[string]bool{}, map[string]bool{}
	for e, err := range s.Store.AllInAlert(ctx, alertID) {
		if err != nil || len(senders) >= mostRuledSenders {
			return samples, senders, err
		}
		if m := e.Message; !m.Own {
			if senders[m.Sender] = true; !texts[m.Text] && len(texts) < mostRuledTexts {
				texts[m.Text], samples = true, append(samples, m)
			}
		}
	}
	return samples, senders, nil
}

// Labels visits the distinct messages of the alerts that were offered for training, as records that wary train reads.
func (s *Service) Labels(ctx context.Context, visit func(*labelled.Record) error) error {
	for after := int64(0); ; {
		alerts, err := s.Store.AlertsAfter(ctx, after)
		if err != nil || len(alerts) == 0 {
			return err
		}
		for _, alert := range alerts {
			if after = alert.Revision; !alert.Teach {
				continue
			}
			samples, _, err := s.ruledParts(ctx, alert.ID)
			if err != nil {
				return err
			}
			for i, m := range samples {
				record := labelled.Record{
					ID: fmt.Sprintf("alert-%d-%d", alert.ID, i+1), Label: labelled.Benign, Source: "feedback", Channel: m.Channel,
					Subject: m.Subject, Quoted: m.Quoted, Passage: labelled.Passage{Text: m.Text},
				}
				if alert.Ruling == trust.Real {
					record.Label = labelled.Attack
				}
				if err := visit(&record); err != nil {
					return err
				}
			}
		}
	}
}
