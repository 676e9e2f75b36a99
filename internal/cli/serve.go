package cli

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wary/wary/internal/detect/judge"
	"github.com/wary/wary/internal/engine"
	"github.com/wary/wary/internal/serve"
	"github.com/wary/wary/internal/store"
)

func init() { register(newServeCommand) }

// servePart binds its flags to wary serve, and returns what attaches it once they are parsed.
type servePart func(*app, *cobra.Command) func(*serve.Service) error

var serveParts []servePart

// registerServePart adds routes or jobs to wary serve. A part's file calls it from init.
func registerServePart(part servePart) { serveParts = append(serveParts, part) }

// storeFlags are the flags of every command that opens the server's database.
type storeFlags struct{ data, database string }

func (f *storeFlags) bind(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.data, "data", "", "the `DIR` of the SQLite database (default: wary in the user's configuration folder)")
	cmd.Flags().StringVar(&f.database, "database", "", "a postgres:// `URL` to use instead of SQLite")
}

// location also reads [serve], so that every command finds the server's database in the same configuration file.
func (f *storeFlags) location(a *app) (string, error) {
	if f.data == "" && f.database == "" {
		var table map[string]any
		if err := a.config.Table("serve", &table); err != nil {
			return "", err
		}
		f.data, _ = table["data"].(string)
		f.database, _ = table["database"].(string)
	}
	switch {
	case f.database != "" && !store.IsPostgres(f.database):
		return "", errors.New("--database takes a postgres:// URL; for SQLite, name a folder with --data")
	case f.database != "":
		return f.database, nil
	case f.data != "":
		return filepath.Join(f.data, store.FileName), nil
	}
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w: name a folder with --data", err)
	}
	return filepath.Join(folder, "wary", store.FileName), nil
}

// withStore opens the database for the length of use. Unless create is set, an SQLite file must exist.
func (a *app) withStore(cmd *cobra.Command, f *storeFlags, create bool, use func(*store.Store) error) error {
	location, err := f.location(a)
	if err != nil {
		return err
	}
	if !create && !store.IsPostgres(location) {
		if _, err := os.Stat(location); err != nil {
			return fmt.Errorf("no database: %w\nhint: give the --data of wary serve", err)
		}
	}
	db, err := store.Open(cmd.Context(), location)
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

// serviceFlags are the flags that wary serve and wary worker share.
type serviceFlags struct {
	store                         storeFlags
	judging                       engineFlags
	listen, url, certificate, key string
	behindProxy                   bool
}

func (f *serviceFlags) bind(cmd *cobra.Command, listen string) {
	f.store.bind(cmd)
	f.judging.bind(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", listen, "the `ADDRESS` to listen on")
	flags.StringVar(&f.certificate, "tls-cert", "", "serve HTTPS with the certificate in this PEM `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "the PEM `FILE` of the certificate's key")
	flags.BoolVar(&f.behindProxy, "behind-proxy", false, "allow plain HTTP beyond loopback, because a proxy adds TLS")
}

// listener opens the address, and completes the server's URL.
func (f *serviceFlags) listener() (net.Listener, error) {
	if (f.certificate == "") != (f.key == "") {
		return nil, errors.New("give both --tls-cert and --tls-key")
	}
	address, err := net.ResolveTCPAddr("tcp", f.listen)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	if !address.IP.IsLoopback() && f.certificate == "" && !f.behindProxy {
		return nil, fmt.Errorf("%s is not loopback, so tokens and messages would cross the network in the clear\n"+
			"hint: give --tls-cert and --tls-key, or --behind-proxy", f.listen)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, err
	}
	scheme := "http://"
	if f.certificate != "" {
		scheme = "https://"
	}
	f.url = strings.TrimRight(cmp.Or(f.url, scheme+listener.Addr().String()), "/")
	return listener, nil
}

// runService serves until the command is interrupted. attach adds the routes and jobs.
func (a *app) runService(cmd *cobra.Command, f *serviceFlags, attach func(*serve.Service) error) error {
	options := f.judging.options
	if err := options.Configure(a.config, f.judging.files); err != nil {
		return err
	}
	listener, err := f.listener()
	if err != nil {
		return err
	}
	defer listener.Close()
	return a.withStore(cmd, &f.store, true, func(db *store.Store) error {
		decoys := db.Decoys(options.Decoys)
		options.Decoys = decoys
		e, err := engine.New(options)
		if err != nil {
			return err
		}
		s, err := serve.New(cmd.Context(), serve.Options{
			Store: db, Engine: e, Decoys: decoys, AdminToken: adminToken(), URL: f.url, Log: slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)),
			Settings: func() (judge.Settings, error) {
				fresh := f.judging.options
				err := fresh.Configure(a.config, f.judging.files)
				return fresh.Judge, err
			},
		})
		if err == nil {
			err = attach(s)
		}
		if err != nil {
			return err
		}
		return s.Serve(cmd.Context(), listener, f.certificate, f.key)
	})
}

// adminToken is no flag, since other users can read a process's arguments.
func adminToken() string { return strings.TrimSpace(os.Getenv("WARY_TOKEN")) }

func newServeCommand(a *app) *cobra.Command {
	var flags serviceFlags
	var parts []func(*serve.Service) error
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Protect live: an HTTP API, a review console and chat connectors",
		Long: `Protect live: an HTTP API, a review console and chat connectors.

WARY_TOKEN is an administrator's token. Without it, the first start makes one and prints it in a link.`,
		Example: `  wary serve
  WARY_TOKEN=... wary serve --listen 127.0.0.1:8477 --data /var/lib/wary`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.runService(cmd, &flags, func(s *serve.Service) error {
				for _, attach := range parts {
					if err := attach(s); err != nil {
						return err
					}
				}
				return greet(cmd, s)
			})
		},
	}
	flags.bind(cmd, "127.0.0.1:8477")
	cmd.Flags().StringVar(&flags.url, "url", "", "the `URL` at which people reach the server, if it differs from --listen")
	for _, part := range serveParts {
		parts = append(parts, part(a, cmd))
	}
	return cmd
}

// greet prints the server's link, with a new token if nobody could sign in otherwise.
func greet(cmd *cobra.Command, s *serve.Service) error {
	tokens, err := s.Store.Tokens(cmd.Context())
	if err != nil {
		return err
	}
	greeting := "Wary is at " + s.URL + "\n"
	switch {
	case adminToken() != "":
	case slices.ContainsFunc(tokens, func(t store.Token) bool { return t.Role == store.Admin }):
		greeting += "Lost your token? Make another with: wary token create NAME --role admin\n"
	default:
		secret, err := s.Store.CreateToken(cmd.Context(), "wary serve", "first-admin", store.Admin)
		if err != nil {
			return err
		}
		greeting += "Sign in with this link. Its token is shown only once:\n\n  " + s.URL + "/session?token=" + secret + "\n\n"
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), greeting)
	return err
}
