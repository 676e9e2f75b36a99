package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/store"
)

func init() { register(newMigrateCommand) }

func newMigrateCommand(a *app) *cobra.Command {
	var flags storeFlags
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Copy an SQLite installation, whole, into an empty PostgreSQL database",
		Long: `Copy the SQLite installation in --data, whole, into the empty PostgreSQL database at --database.

Stop the server first, or what it stores from now on is left behind. The SQLite file keeps all that it has.`,
		Example: "  wary migrate --data /var/lib/wary --database postgres://wary@127.0.0.1/wary",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if flags.data == "" || flags.database == "" {
				return errors.New("give both --data and --database")
			}
			return a.withStore(cmd, &storeFlags{data: flags.data}, false, func(from *store.Store) error {
				return a.withStore(cmd, &storeFlags{database: flags.database}, true, func(to *store.Store) error {
					rows, err := from.CopyTo(cmd.Context(), to)
					if err == nil {
						_, err = fmt.Fprintf(cmd.OutOrStdout(), "Copied %d rows.\n", rows)
					}
					return err
				})
			})
		},
	}
	flags.bind(cmd)
	return cmd
}
