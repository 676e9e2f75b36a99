package corpus

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"github.com/wary/wary/internal/labelled"
	"github.com/wary/wary/internal/message"
)

// Collect turns messages into unlabelled records with ids of their own. An edit replaces its message, and a message
// without words is left out. With dialogues, the messages of a conversation become the turns of one record.
func Collect(messages iter.Seq[message.Message], dialogues bool) (records []labelled.Record, err error) {
	var kept []message.Message
	places := map[[3]string]int{}
	for m := range messages {
		key := [3]string{m.Source, m.Conversation, m.ID}
		if place, repeated := places[key]; repeated && m.ID != "" && m.Conversation != "" {
			kept[place] = m
		} else {
			places[key], kept = len(kept), append(kept, m)
		}
	}
	taken, conversations := map[string]int{}, map[[2]string]int{}
	unique := func(id string) string {
		for taken[id]++; taken[id] > 1; taken[id]++ {
			id = fmt.Sprint(id, "~", taken[id])
		}
		return id
	}
	for _, m := range kept {
		if strings.TrimSpace(m.Subject+m.Text+m.Quoted) == "" {
			continue
		}
		if !dialogues || m.Conversation == "" {
			m.ID = unique(cmp.Or(m.ID, fmt.Sprint(m.Source, ":", m.Line)))
			line, err := labelled.Marshal(m)
			if err != nil {
				return nil, err
			}
			r, err := labelled.Parse(line)
			if err != nil {
				return nil, err
			}
			records = append(records, r)
			continue
		}
		key := [2]string{m.Source, m.Conversation}
		if _, started := conversations[key]; !started {
			conversations[key] = len(records)
			records = append(records, labelled.Record{ID: unique(m.Conversation), Conversation: m.Conversation, Source: m.Source, Channel: m.Channel, Subject: m.Subject})
		}
		turn := labelled.Turn{Role: labelled.Outsider, Speaker: cmp.Or(m.SenderName, m.Sender)}
		if turn.Text = cmp.Or(m.Text, m.Quoted, m.Subject); m.Own {
			turn.Role = labelled.Target
		}
		r := &records[conversations[key]]
		r.Turns = append(r.Turns, turn)
	}
	return records, nil
}
