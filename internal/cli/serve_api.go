package cli

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/serve/api"
)

func init() {
	registerServePart(apiPart)
	registerServePart(webhookPart)
	registerServePart(retentionPart)
}

func apiPart(_ *app, cmd *cobra.Command) func(*serve.Service) error {
	var flags natsFlags
	flags.bind(cmd)
	return func(s *serve.Service) error {
		if flags.URL == "" {
			api.Mount(s, nil)
			return nil
		}
		queue, err := flags.connect(cmd, s)
		if err == nil {
			api.Mount(s, queue)
		}
		return err
	}
}

func webhookPart(_ *app, cmd *cobra.Command) func(*serve.Service) error {
	addresses := cmd.Flags().StringArray("webhook", nil, "post alerts to this `URL`, signed with WARY_WEBHOOK_SECRET; may be repeated")
	return func(s *serve.Service) error {
		for _, address := range slices.Compact(slices.Sorted(slices.Values(*addresses))) {
			if err := s.Webhook(address, os.Getenv("WARY_WEBHOOK_SECRET")); err != nil {
				return err
			}
		}
		return nil
	}
}

func retentionPart(_ *app, cmd *cobra.Command) func(*serve.Service) error {
	days := cmd.Flags().Int("retention-days", 30, "delete the messages of safe conversations after so many `DAYS`")
	return func(s *serve.Service) error {
		if *days < 1 || *days > 36500 {
			return errors.New("--retention-days must lie between 1 and 36500")
		}
		s.Retain(time.Duration(*days) * 24 * time.Hour)
		return nil
	}
}
