//go:build linux

package rig

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// NATS is a JetStream cluster of three nodes that needs a password and TLS.
type NATS struct {
	// Nodes are keyed by the names that JetStream knows them by.
	Nodes     map[string]*Process
	URL, CA   string
	JetStream jetstream.JetStream
}

const natsConfig = `server_name: %s
listen: %q
authorization { user: wary, password: %q }
tls { cert_file: %q, key_file: %q, timeout: 10 }
jetstream { store_dir: %q, max_file_store: 16GB }
cluster { name: rig, listen: %q, routes: [%s] }
`

// StartNATS makes a new cluster in a folder.
func StartNATS(folder string) (_ *NATS, err error) {
	server, err := program("nats-server", "/usr/sbin")
	if err != nil {
		return nil, err
	}
	certificate, key, err := Certificate(folder)
	if err != nil {
		return nil, err
	}
	const size = 3
	addresses, err := freeAddresses(2 * size)
	if err != nil {
		return nil, err
	}
	n, password := &NATS{Nodes: map[string]*Process{}, CA: certificate}, rand.Text()
	defer func() {
		if err != nil {
			n.Close()
		}
	}()
	login := "tls://wary:" + password + "@"
	n.URL = login + strings.Join(addresses[:size], ","+login)
	routes := `"nats://` + strings.Join(addresses[size:], `", "nats://`) + `"`
	for i := range size {
		name := fmt.Sprint("node", i)
		path := filepath.Join(folder, name)
		config := fmt.Sprintf(natsConfig, name, addresses[i], password, certificate, key, path, addresses[size+i], routes)
		if err := os.WriteFile(path+".conf", []byte(config), 0o600); err != nil {
			return nil, err
		}
		node := &Process{log: path + ".log", args: []string{server, "-c", path + ".conf"}, stopWith: syscall.SIGKILL}
		if err := node.start(); err != nil {
			return nil, err
		}
		n.Nodes[name] = node
	}
	conn, err := nats.Connect(n.URL, nats.RootCAs(n.CA), nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.ReconnectWait(100*time.Millisecond),
		nats.ReconnectJitter(0, 0))
	if err != nil {
		return nil, err
	}
	if n.JetStream, err = jetstream.New(conn); err != nil {
		return nil, err
	}
	// The cluster is whole once a stream can have three copies.
	return n, Eventually(time.Minute, func() error {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		_, err := n.JetStream.CreateStream(ctx, jetstream.StreamConfig{Name: "READY", Replicas: size})
		return err
	})
}

// Flags are those with which Wary reaches the cluster.
func (n *NATS) Flags() []string { return []string{"--nats", n.URL, "--nats-ca", n.CA} }

// Stream returns a stream's state.
func (n *NATS) Stream(name string) (*jetstream.StreamInfo, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	stream, err := n.JetStream.Stream(ctx, name)
	if err != nil {
		return nil, err
	}
	return stream.CachedInfo(), nil
}

// CPU returns the processor time of all the nodes.
func (n *NATS) CPU() (total time.Duration) {
	for _, node := range n.Nodes {
		total += node.CPU()
	}
	return total
}

// Close stops the nodes.
func (n *NATS) Close() {
	if n.JetStream != nil {
		n.JetStream.Conn().Close()
	}
	for _, node := range n.Nodes {
		node.Stop()
	}
}
