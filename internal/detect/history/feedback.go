package history

import (
	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/campaign"
	"github.com/wary/wary/internal/detect/social"
	"github.com/wary/wary/internal/detect/trust"
	"github.com/wary/wary/internal/message"
)

// RuleOnSender records that a message from an account was a real attack or was fine. The case is any name for what was
// ruled on, such as an alert's id: a later ruling on it replaces this one, and trust.Withdrawn undoes it.
func RuleOnSender(store Store, account, caseName string, ruling trust.Ruling) error {
	id := social.IDOf(account)
	if id == 0 {
		return nil
	}
	var person Person
	return update(store, []Record{personRecord(id, &person)}, func() {
		person.Standing = person.Ruled(uint64(social.Hash(caseName)), ruling)
	})
}

// RuleOnDuplicates is RuleOnSender for a message's near-duplicates, whoever sends them. Undoing it takes the same
// message and findings.
func RuleOnDuplicates(store Store, m *message.Message, f *analyze.Findings, caseName string, ruling trust.Ruling) error {
	mark := campaign.NewMark(m, f, uint64(social.Hash(caseName)), ruling)
	records, buckets := appendBuckets(nil, mark.Keys())
	return update(store, records, func() {
		for i := range buckets {
			buckets[i] = buckets[i].With(mark)
		}
	})
}

func update(store Store, records []Record, change func()) error {
	if err := store.Load(records); err != nil {
		return err
	}
	change()
	return store.Save(records)
}
