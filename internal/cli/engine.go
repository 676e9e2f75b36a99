package cli

import (
	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/engine"
)

// engineFlags are the flags of every command that judges messages.
type engineFlags struct {
	options engine.Options
	files   engine.Files
}

func (f *engineFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.options.Model, "model", "", "use the models in `DIR`, as wary train --from writes them")
	flags.StringVar((*string)(&f.options.Effort), "effort", string(analyze.Cascade), "which models read a message: cascade, fast or deep")
	flags.Float64Var(&f.options.Judge.Attack, "attack-threshold", 0, "the `RISK` from which a message is an attack (default 0.8)")
	flags.Float64Var(&f.options.Judge.Suspicious, "suspicious-threshold", 0, "the `RISK` from which a message is suspicious (default 0.4)")
	flags.Float64Var(&f.options.Judge.Leak, "leak-threshold", 0, "also alert on an ask once a leak has this `PROBABILITY`")
	flags.StringVar((*string)(&f.options.Judge.Fusion), "fusion", string(judge.Calibrated), "how text, source and graph make one risk: calibrated or mean")
	flags.StringArrayVar(&f.files.Block, "block", nil, "a `FILE` of accounts, domains, addresses, numbers and wallets to distrust")
	flags.StringArrayVar(&f.files.Allow, "allow", nil, "a `FILE` of those to trust")
	flags.StringArrayVar(&f.files.Graph, "graph", nil, "a CSV or GraphML `FILE` of who knows whom")
	flags.StringArrayVar(&f.files.Rules, "rules", nil, "a TOML `FILE` of rules")
	flags.StringVar(&f.files.Policy, "policy", "", "a policy `FILE` that chooses actions, in place of the built-in one")
	flags.StringVar(&f.files.Decoys, "decoys", "", decoysUsage)
	f.files.DefaultDecoys = usersDecoys()
}

// engine completes f's options from the configuration and the files that the flags name, and starts an engine with them.
func (a *app) engine(f *engineFlags) (*engine.Engine, error) {
	if err := f.options.Configure(a.config, f.files); err != nil {
		return nil, err
	}
	return engine.New(f.options)
}
