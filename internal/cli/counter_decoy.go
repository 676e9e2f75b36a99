package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/counter/decoy"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/labelled"
)

const decoysUsage = "the `FILE` of decoys (default wary/decoys.jsonl in the user's configuration folder)"

// usersDecoys returns the default file of decoys, or "" for a user who has no configuration folder.
func usersDecoys() string {
	folder, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(folder, "wary", "decoys.jsonl")
}

// decoyCommand is a subcommand's work, once the file is open.
type decoyCommand func(cmd *cobra.Command, args []string, store *decoy.File) error

func newCounterDecoyCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "decoy",
		Short: "Make worthless values to give an attacker, and spot them when they come back",
		Example: `  wary counter decoy new password --conversation ticket-4411
  wary counter decoy scan /var/log/auth.log`,
	}
	var path string
	cmd.PersistentFlags().StringVar(&path, "decoys", "", decoysUsage)
	add := func(sub *cobra.Command, run decoyCommand) *cobra.Command {
		sub.RunE = func(cmd *cobra.Command, args []string) error {
			var options engine.Options
			if err := options.ConfigureResponse(a.config, engine.Files{Decoys: path, DefaultDecoys: usersDecoys()}); err != nil {
				return err
			}
			store, found := options.Decoys.(*decoy.File)
			if !found {
				return errors.New("there is no configuration folder: name a file with --decoys")
			}
			return run(cmd, args, store)
		}
		cmd.AddCommand(sub)
		return sub
	}

	var request decoy.Request
	flags := add(&cobra.Command{
		Use:     "new password|employee-number|link|document",
		Short:   "Make a decoy for one conversation, and print it",
		Example: "  wary counter decoy new link --conversation ticket-4411 --server https://wary.example.com",
		Args:    cobra.ExactArgs(1),
	}, func(cmd *cobra.Command, args []string, store *decoy.File) error {
		request.Kind = decoy.Kind(args[0])
		d, err := decoy.Issue(store, request)
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), d.Value)
		}
		return err
	}).Flags()
	flags.StringVar(&request.Conversation, "conversation", "", "the `ID` of the conversation in which you will give it")
	flags.StringVar(&request.Server, "server", "", "the `URL` of your own Wary server, for a link")

	add(&cobra.Command{Use: "list", Short: "List the decoys", Example: "  wary counter decoy list", Args: cobra.NoArgs}, listDecoys)
	add(&cobra.Command{
		Use:     "scan LOG|-...",
		Short:   "Look for decoys in logs",
		Long:    "Look for decoys in logs or any other text, which may be gzipped. The exit status is 1 when one is found.",
		Example: "  journalctl -f | wary counter decoy scan -",
		Args:    cobra.MinimumNArgs(1),
	}, func(cmd *cobra.Command, logs []string, store *decoy.File) error {
		if all, err := store.All(); err != nil || len(all) == 0 {
			return errors.Join(err, errors.New("there are no decoys to look for: make one, or name their file with --decoys"))
		}
		var errs []error
		for _, log := range logs {
			errs = append(errs, a.scanLog(cmd, log, store))
		}
		return errors.Join(errs...)
	})
	return cmd
}

func listDecoys(cmd *cobra.Command, _ []string, store *decoy.File) error {
	decoys, err := store.All()
	for _, d := range decoys {
		fmt.Fprintln(cmd.OutOrStdout(), printable(fmt.Sprintf("%s  %s  %-15s  %s", d.Time.Format(time.RFC3339), d.Token, d.Kind, d.Conversation)))
	}
	return err
}

func (a *app) scanLog(cmd *cobra.Command, name string, store decoy.Store) error {
	content := cmd.InOrStdin()
	if name == "-" {
		name = "stdin"
	} else {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		content = file
	}
	content, err := labelled.Unpack(name, interruptible(cmd.Context(), content))
	if err != nil {
		return err
	}
	return labelled.Lines(name, content, func(number int, line []byte) error {
		sightings, err := decoy.Find(store, string(line))
		for _, s := range sightings {
			a.attackFound = true
			// The line itself is not shown, since a log can hold real secrets.
			fmt.Fprintln(cmd.OutOrStdout(), printable(fmt.Sprintf("%s:%d: %s is %s", name, number, strings.ToUpper(s.Token), s.Origin())))
		}
		return errors.Join(err, cmd.Context().Err())
	})
}
