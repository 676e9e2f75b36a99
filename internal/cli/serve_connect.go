package cli

import (
	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/serve/connect"
)

func init() {
	registerServePart(func(a *app, _ *cobra.Command) func(*serve.Service) error {
		return func(s *serve.Service) error {
			connectors, err := connect.Load(a.config)
			if err == nil {
				connect.Attach(s, connectors)
			}
			return err
		}
	})
}
