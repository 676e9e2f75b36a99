package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/serve/connect"
)

func init() { register(newDoctorCommand) }

func newDoctorCommand(a *app) *cobra.Command {
	var manifest bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say what each connector can and cannot see",
		Long: `Say what each connector can and cannot see.

It signs in to each service in the configuration's connect tables. It posts nothing and takes no message, so it is safe
beside a running wary serve. It exits with 2 when it finds a problem.`,
		Example: `  wary doctor --config wary.toml
  wary doctor --slack-manifest`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if manifest {
				_, err := io.WriteString(cmd.OutOrStdout(), connect.SlackManifest)
				return err
			}
			connectors, err := connect.Load(a.config)
			if err != nil {
				return err
			}
			if len(connectors) == 0 {
				return errors.New("no connector is configured\nhint: give --config a file with a table such as [connect.slack]; see docs/connectors.md")
			}
			return examine(cmd, connectors)
		},
	}
	cmd.Flags().BoolVar(&manifest, "slack-manifest", false, "print the manifest from which to create the Slack app")
	return cmd
}

func examine(cmd *cobra.Command, connectors []connect.Connector) error {
	problems := 0
	for _, connector := range connectors {
		checkup := connect.Examine(cmd.Context(), connector)
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), checkup.Name)
		for _, finding := range checkup.Findings {
			if fmt.Fprintf(cmd.OutOrStdout(), "  %-10s  %s\n", finding.Kind, finding.Text); finding.Kind == connect.Problem {
				problems++
			}
		}
	}
	if problems > 0 {
		return fmt.Errorf("problems found: %d", problems)
	}
	return nil
}
