package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wary/wary/internal/config"
)

// sharedTables are the configuration tables that belong to no one command.
var sharedTables = []string{"organization", "trust", "campaigns", "rules", "response", "game", "connect"}

// configure fills the flags that were not given: from WARY_* variables first, then from the command's table in the
// configuration file.
func (a *app) configure(cmd *cobra.Command) error {
	flags := cmd.Flags()
	if err := setFromEnvironment(flags); err != nil {
		return err
	}
	path, err := flags.GetString("config")
	if err != nil {
		return err
	}
	if a.config, err = config.Load(path); err != nil {
		return err
	}
	for _, name := range a.config.Tables() {
		isCommand := slices.ContainsFunc(cmd.Root().Commands(), func(c *cobra.Command) bool { return c.Name() == name })
		if !isCommand && !slices.Contains(sharedTables, name) {
			return fmt.Errorf("%s: unknown table %q", path, name)
		}
	}
	table, err := a.commandTable(cmd)
	if err != nil {
		return err
	}
	if err := setFromTable(flags, table); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// commandTable returns [scan] for "wary scan" and [corpus.clean] for "wary corpus clean".
func (a *app) commandTable(cmd *cobra.Command) (map[string]any, error) {
	names := strings.Fields(cmd.CommandPath())[1:]
	var table map[string]any
	if len(names) == 0 {
		return table, nil
	}
	err := a.config.Table(names[0], &table)
	for _, name := range names[1:] {
		table, _ = table[name].(map[string]any)
	}
	return table, err
}

func setFromEnvironment(flags *pflag.FlagSet) error {
	var errs []error
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "WARY_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(variable); value != "" && !flag.Changed {
			if err := flags.Set(flag.Name, value); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", variable, err))
			}
		}
	})
	return errors.Join(errs...)
}

func setFromTable(flags *pflag.FlagSet, table map[string]any) error {
	for key, value := range table {
		if _, subcommand := value.(map[string]any); subcommand {
			continue
		}
		flag := flags.Lookup(strings.ReplaceAll(key, "_", "-"))
		if flag == nil {
			return fmt.Errorf("unknown setting %q", key)
		}
		if flag.Changed {
			continue
		}
		values, isList := value.([]any)
		if !isList {
			values = []any{value}
		}
		for _, one := range values {
			if err := flags.Set(flag.Name, fmt.Sprint(one)); err != nil {
				return err
			}
		}
	}
	return nil
}
