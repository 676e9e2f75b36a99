package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/fetch"
	"github.com/wary/wary/internal/intel/document"
	"github.com/wary/wary/internal/intel/feed"
	"github.com/wary/wary/internal/intel/graph"
	"github.com/wary/wary/internal/message"
)

func newIntelFeedsCommand(a *app) *cobra.Command {
	var poller feed.Poller
	var policy fetch.Policy
	var database string
	var every time.Duration
	var paragraphs bool
	cmd := &cobra.Command{
		Use:   "feeds URL|FILE...",
		Short: "Print the new articles of RSS and Atom feeds as JSON Lines",
		Example: `  wary intel feeds https://vendor.example/rss | wary intel graph add -
  wary intel feeds --every 6h --paragraphs https://vendor.example/rss >> corpus.jsonl`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, sources []string) error {
			if every != 0 && every < time.Minute {
				return errors.New("--every must be at least 1m")
			}
			store, err := graph.Open(database, true)
			if err != nil {
				return err
			}
			defer store.Close()
			out := json.NewEncoder(cmd.OutOrStdout())
			poller.Client, poller.Memory, poller.Skip = fetch.New(policy), store, func(err error) { a.skipIntel(cmd, err) }
			poller.Deliver = func(d document.Document) error {
				if !paragraphs {
					return out.Encode(message.Message{ID: d.ID, Subject: d.Title, Text: d.Text})
				}
				for i, text := range feed.Paragraphs(d.Text) {
					if err := out.Encode(message.Message{ID: fmt.Sprint(d.ID, "#", i+1), Subject: d.Title, Text: text, Conversation: d.ID}); err != nil {
						return err
					}
				}
				return nil
			}
			for {
				for _, source := range sources {
					if err := poller.Poll(cmd.Context(), source); err != nil {
						return err
					}
				}
				if every == 0 {
					return nil
				}
				select {
				case <-cmd.Context().Done():
					return nil
				case <-time.After(every):
				}
			}
		},
	}
	flags := cmd.Flags()
	bindIntelDatabase(cmd, &database)
	flags.DurationVar(&every, "every", 0, "poll again after each `INTERVAL`, until interrupted")
	flags.BoolVar(&paragraphs, "paragraphs", false, "print a record for each topical paragraph, for wary corpus")
	flags.BoolVar(&poller.Offline, "feed-text", false, "take each article's text from the feed, and fetch no page")
	flags.BoolVar(&policy.AllowPrivate, "allow-private", false, "let feeds and their links reach private and loopback addresses")
	return cmd
}
