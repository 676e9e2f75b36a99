package cli

import (
	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/store"
)

func init() { register(newBackupCommand) }

func newBackupCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the server's database to a new file, while the server runs",
		Long: `Copy the server's database to a new SQLite file, while the server runs.

To restore it, put the file in an empty folder as wary.db and give that folder as --data.`,
		Example: "  wary backup --data /var/lib/wary monday.db",
		Args:    cobra.ExactArgs(1),
	}
	return a.storeCommand(cmd, false, func(db *store.Store, args []string) error { return db.Backup(cmd.Context(), args[0]) })
}
