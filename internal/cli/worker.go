package cli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/serve/cluster"
	"github.com/wary/wary/internal/store"
)

func init() { register(newWorkerCommand) }

type natsFlags struct{ cluster.Options }

func (f *natsFlags) bind(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.URL, "nats", "", "the `URL` of NATS JetStream; several have commas between")
	flags.StringVar(&f.Credentials, "nats-creds", "", "a NATS credentials `FILE`")
	flags.StringVar(&f.CA, "nats-ca", "", "require TLS to NATS, and trust the authority in this PEM `FILE`")
	flags.StringVar(&f.Certificate, "nats-cert", "", "the PEM `FILE` of a client certificate for NATS")
	flags.StringVar(&f.Key, "nats-key", "", "the PEM `FILE` of that certificate's key")
	flags.IntVar(&f.Partitions, "nats-partitions", 32, "how many partitions a new input stream has")
	flags.IntVar(&f.Replicas, "nats-replicas", 0, "how many copies a new stream has (default 3 in a cluster, otherwise 1)")
	flags.Int64Var(&f.Backlog, "nats-backlog", 1<<30, "the most `BYTES` of a new stream")
	flags.DurationVar(&f.AckWait, "nats-ack-wait", 30*time.Second, "how long a silent worker keeps its messages, in a new input stream")
}

func (f *natsFlags) connect(cmd *cobra.Command, s *serve.Service) (*cluster.Cluster, error) {
	c, err := cluster.Connect(cmd.Context(), f.Options, s.Log)
	if err == nil {
		cobra.OnFinalize(c.Close)
	}
	return c, err
}

func newWorkerCommand(a *app) *cobra.Command {
	var flags serviceFlags
	var queue natsFlags
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Judge messages from NATS JetStream, beside any number of other workers",
		Long: `Judge messages from NATS JetStream, beside any number of other workers.

All workers share one database, and need the same models and configuration. --listen serves /healthz and /metrics.`,
		Example: "  wary worker --nats nats://127.0.0.1:4222 --database postgres://wary@127.0.0.1/wary",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if queue.URL == "" {
				return errors.New("name the queue with --nats")
			}
			// A worker with a database of its own would take messages that nobody could then see.
			if location, err := flags.store.location(a); err != nil || !store.IsPostgres(location) {
				return cmp.Or(err, errors.New("workers share PostgreSQL: name it with --database"))
			}
			return a.runService(cmd, &flags, func(s *serve.Service) error {
				c, err := queue.connect(cmd, s)
				if err != nil {
					return err
				}
				c.Work(s)
				_, err = fmt.Fprintln(cmd.OutOrStdout(), "Wary is at", s.URL)
				return err
			})
		},
	}
	flags.bind(cmd, "127.0.0.1:0")
	queue.bind(cmd)
	return cmd
}
