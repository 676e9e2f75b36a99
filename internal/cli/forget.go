package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/store"
)

func init() { register(newForgetCommand) }

func newForgetCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget PERSON",
		Short: "Erase a person from the server's database",
		Long: `Erase a person from the server's database: their messages, standing and contacts, and their account in other
people's messages. PERSON is an address, number or handle, as messages give it in "sender".`,
		Example: "  wary forget dana@example.com",
		Args:    cobra.ExactArgs(1),
	}
	return a.storeCommand(cmd, false, func(db *store.Store, args []string) error {
		erased, err := db.Forget(cmd.Context(), commandLineActor, args[0])
		if err != nil {
			return err
		}
		if erased == (store.Erased{}) {
			return errors.New("no stored message is from or names that account; any standing that it had is erased")
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Messages deleted: %d. Other messages changed: %d.\n", erased.Deleted, erased.Rewritten)
		return err
	})
}
