package cli

import (
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/store"
)

// commandLineActor is who the audit log names for a command run on the database itself.
const commandLineActor = "command line"

func init() { register(newTokenCommand) }

// storeCommand completes a command that works on the server's database, whether or not the server runs.
func (a *app) storeCommand(cmd *cobra.Command, create bool, run func(db *store.Store, args []string) error) *cobra.Command {
	var flags storeFlags
	flags.bind(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withStore(cmd, &flags, create, func(db *store.Store) error { return run(db, args) })
	}
	return cmd
}

func newTokenCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "token", Short: "Make, list and revoke the server's tokens", Example: "  wary token create helpdesk --role reviewer"}

	create := &cobra.Command{
		Use: "create NAME", Short: "Print a new token, which cannot be shown again", Example: cmd.Example, Args: cobra.ExactArgs(1),
	}
	role := create.Flags().String("role", string(store.Ingest), "the token's `ROLE`: ingest, reviewer or admin")
	cmd.AddCommand(a.storeCommand(create, true, func(db *store.Store, args []string) error {
		secret, err := db.CreateToken(create.Context(), commandLineActor, args[0], store.Role(*role))
		if err == nil {
			_, err = fmt.Fprintln(create.OutOrStdout(), secret)
		}
		return err
	}))

	list := &cobra.Command{Use: "list", Short: "List the tokens' names and roles", Example: "  wary token list", Args: cobra.NoArgs}
	cmd.AddCommand(a.storeCommand(list, false, func(db *store.Store, _ []string) error {
		tokens, err := db.Tokens(list.Context())
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(list.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tROLE\tCREATED")
		for _, t := range tokens {
			fmt.Fprintf(table, "%s\t%s\t%s\n", t.Name, t.Role, t.Created.Format(time.DateOnly))
		}
		return table.Flush()
	}))

	revoke := &cobra.Command{
		Use: "revoke NAME", Short: "End a token and its sessions at once", Example: "  wary token revoke helpdesk", Args: cobra.ExactArgs(1),
	}
	cmd.AddCommand(a.storeCommand(revoke, false, func(db *store.Store, args []string) error {
		return db.RevokeToken(revoke.Context(), commandLineActor, args[0])
	}))
	return cmd
}
