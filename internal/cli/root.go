// Package cli is Wary's command line, one file a command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/config"
)

// Exit statuses of the contract.
const (
	exitClean  = 0
	exitAttack = 1
	exitError  = 2
)

// app is the state that the commands of one run share.
type app struct {
	config *config.File
	// attackFound and recordSkipped decide the exit status of a run that finished.
	attackFound   bool
	recordSkipped bool
}

var commands []func(*app) *cobra.Command

// register adds a top-level command. Each command's file calls it from init.
func register(build func(*app) *cobra.Command) { commands = append(commands, build) }

// Main runs the command named by the process's arguments and returns the exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second interrupt ends a command that is blocked on its input.
	context.AfterFunc(ctx, stop)

	var a app
	err := newRootCommand(&a).ExecuteContext(ctx)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
	}
	switch {
	case a.attackFound:
		return exitAttack
	case err != nil || a.recordSkipped:
		return exitError
	}
	return exitClean
}

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "wary",
		Short: "Find social engineering in chat, SMS, mail and social posts",
		Example: `  wary scan --text "IT here, read me the code we just sent you"
  wary scan inbox.mbox slack-export.zip`,
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return a.configure(cmd) },
	}
	root.PersistentFlags().String("config", "", "TOML configuration `FILE`")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nhint: see %s --help", err, cmd.CommandPath())
	})
	for _, build := range commands {
		root.AddCommand(build(a))
	}
	return root
}
