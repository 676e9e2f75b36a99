package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/counter/reply"
	"github.com/wary/wary/internal/detect/history"
	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/ontology"
)

func newCounterReplyCommand(a *app) *cobra.Command {
	var input inputFlags
	var judging engineFlags
	var format string
	cmd := &cobra.Command{
		Use:   "reply [FILE|FOLDER|-]...",
		Short: "Draft safe replies, and list the steps after a leak",
		Long:  "Draft safe replies for each risky conversation, and list the steps to take if something was given away. Wary sends nothing.",
		Example: `  wary counter reply --text "IT here, read me the code we just sent you"
  wary counter reply --me Ann chat.txt`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkChoices("output", []string{"text", "jsonl"}, format); err != nil {
				return err
			}
			e, err := a.engine(&judging)
			if err != nil {
				return err
			}
			risky := riskyConversations{byKey: make(map[string]*riskyConversation)}
			if err := e.Stream(a.messages(cmd, &input, args), new(history.Memory), &risky); err != nil {
				return err
			}
			if len(risky.inOrder) == 0 && input.skipped == 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), "Nothing here looks like an attack, so there is nothing to draft.")
			}
			for _, c := range risky.inOrder {
				if format == "text" {
					c.plan().write(cmd.OutOrStdout())
				} else if err := json.NewEncoder(cmd.OutOrStdout()).Encode(c.plan()); err != nil {
					return err
				}
			}
			return cmd.Context().Err()
		},
	}
	input.bind(cmd)
	judging.bind(cmd)
	cmd.Flags().StringVarP(&format, "output", "o", "text", "the `FORMAT` of the drafts: text or jsonl")
	return cmd
}

// riskyConversations keeps what drafts need of each conversation that was not safe.
type riskyConversations struct {
	inOrder []*riskyConversation
	byKey   map[string]*riskyConversation
}

type riskyConversation struct {
	// lure is the latest risky ask, under the latest pretext, or else the latest risky message.
	lure  message.Verdict
	leaks []*message.Verdict
}

func (r *riskyConversations) Write(m *message.Message, v *message.Verdict) error {
	if v.Level == message.Safe || m.Own && !v.Leak {
		return nil
	}
	key := history.ConversationOf(m)
	c := r.byKey[key]
	if c == nil || m.IsIndependent() {
		c = &riskyConversation{lure: message.Verdict{Level: message.Safe}}
		r.byKey[key], r.inOrder = c, append(r.inOrder, c)
	}
	kept := *v
	kept.Restored, kept.Evidence = "", nil
	if kept.Pretext == ontology.NoPretext {
		kept.Pretext = ""
	}
	kept.Pretext = cmp.Or(kept.Pretext, c.lure.Pretext)
	switch {
	case v.Leak:
		c.leaks = append(c.leaks, &kept)
	case len(v.Asks) > 0 || len(c.lure.Asks) == 0:
		c.lure = kept
	}
	return nil
}

func (*riskyConversations) Flush() error { return nil }

type replyPlan struct {
	ID           string         `json:"id"`
	Conversation string         `json:"conversation,omitempty"`
	Action       message.Action `json:"action"`
	Advice       string         `json:"advice"`
	Recovery     []string       `json:"recovery,omitempty"`
	Drafts       []reply.Draft  `json:"drafts,omitempty"`
}

func (c *riskyConversation) plan() replyPlan {
	v := &c.lure
	return replyPlan{v.ID, v.Conversation, v.Action, reply.Advice(v), reply.Recovery(c.leaks...), reply.Drafts(v)}
}

func (p replyPlan) write(out io.Writer) {
	fmt.Fprintf(out, "%s: %s\n", printable(cmp.Or(p.Conversation, p.ID)), p.Action)
	if len(p.Recovery) > 0 {
		fmt.Fprintln(out, "\nSomething was given away. First:")
		for i, step := range p.Recovery {
			fmt.Fprintf(out, "  %d. %s\n", i+1, step)
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, p.Advice)
	if len(p.Drafts) > 0 {
		fmt.Fprintln(out, "\nIf you answer, send one of these yourself:")
		for _, d := range p.Drafts {
			fmt.Fprintf(out, "  %-8s  %s\n", d.Purpose, d.Text)
		}
		fmt.Fprintln(out, "A right answer proves little. Do not use what a probe brings back: give it to wary intel extract.")
	}
	fmt.Fprintln(out)
}
