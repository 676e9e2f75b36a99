package cli

import (
	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/detect/analyze"
	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/engine"
)

// engineFlags are the flags of every command that judges messages.
type engineFlags struct{ options engine.Options }

func (f *engineFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.options.Model, "model", "", "use the models in `DIR`, as wary train --from writes them")
	flags.StringVar((*string)(&f.options.Effort), "effort", string(analyze.Cascade), "which models read a message: cascade, fast or deep")
	flags.Float64Var(&f.options.Judge.Attack, "attack-threshold", judge.DefaultAttack, "the `RISK` from which a message is an attack")
	flags.Float64Var(&f.options.Judge.Suspicious, "suspicious-threshold", 0, "the `RISK` from which a message is suspicious (default 0.4)")
	flags.Float64Var(&f.options.Judge.Leak, "leak-threshold", 0, "also alert on an ask once a leak has this `PROBABILITY`")
}

func (a *app) engine(f *engineFlags) (*engine.Engine, error) {
	return engine.New(f.options)
}
