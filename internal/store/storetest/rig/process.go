//go:build linux

// Package rig runs real Wary, PostgreSQL and NATS processes on loopback, for tests and benchmarks.
package rig

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// ErrAbsent means that a server's program is not installed.
var ErrAbsent = errors.New("not installed")

// Process is a program that can be started again, and that dies with the rig's own process.
type Process struct {
	log      string
	args     []string
	env      []string
	user     *syscall.Credential
	stopWith syscall.Signal
	cmd      *exec.Cmd
	exited   chan struct{}
}

func (p *Process) start() error {
	log, err := os.OpenFile(p.log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd, exited := exec.Command(p.args[0], p.args[1:]...), make(chan struct{})
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = filepath.Dir(p.log), p.env, log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: p.user, Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd, p.exited = cmd, exited
	go func() {
		_ = cmd.Wait() // ProcessState holds the outcome.
		close(exited)
	}()
	return nil
}

// await waits for a process to be ready, and stops one that never is.
func (p *Process) await(ready func() error) error {
	err := Eventually(time.Minute, func() error {
		if !p.Running() {
			return nil
		}
		return ready()
	})
	if err != nil || !p.Running() {
		p.Stop()
		return errors.Join(fmt.Errorf("%s did not start:\n%s", p.args[0], p.Log()), err)
	}
	return nil
}

// Running reports whether the process is alive.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal does nothing to a process that has ended.
func (p *Process) Signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// Kill is kill -9.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.exited
}

// Stop asks the process to end, kills it if it does not, and reports whether it ended cleanly.
func (p *Process) Stop() bool {
	p.Signal(syscall.SIGCONT)
	p.Signal(p.stopWith)
	select {
	case <-p.exited:
	case <-time.After(20 * time.Second):
		p.Kill()
	}
	return p.cmd.ProcessState.Success()
}

// Log returns what the process has written.
func (p *Process) Log() string {
	content, _ := os.ReadFile(p.log)
	return string(content)
}

// CPU returns the processor time of the process and its children so far.
func (p *Process) CPU() (total time.Duration) {
	const tick = 10 * time.Millisecond
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		content, _ := os.ReadFile(file)
		pid, _, _ := strings.Cut(string(content), " ")
		fields := strings.Fields(string(content[strings.LastIndexByte(string(content), ')')+1:]))
		if own := strconv.Itoa(p.PID()); len(fields) > 14 && (pid == own || fields[1] == own) {
			for _, field := range fields[11:15] {
				ticks, _ := strconv.Atoi(field)
				total += time.Duration(ticks) * tick
			}
		}
	}
	return total
}

// PeakMegabytes returns the most memory that the process has had resident.
func (p *Process) PeakMegabytes() (int, error) {
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID()))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(content), "VmHWM:")
	var kilobytes int
	_, err = fmt.Sscan(rest, &kilobytes)
	return kilobytes >> 10, err
}

// Eventually calls check until it succeeds or the time is up, and returns its last error.
func Eventually(patience time.Duration, check func() error) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(25 * time.Millisecond) {
		if err := check(); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

// freeAddresses returns distinct loopback addresses that were free a moment ago.
func freeAddresses(count int) (addresses []string, err error) {
	for range count {
		listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses, nil
}

// program finds a server on the path, or where Debian keeps it.
func program(name, debian string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	if paths, _ := filepath.Glob(filepath.Join(debian, name)); len(paths) > 0 {
		return paths[len(paths)-1], nil
	}
	return "", fmt.Errorf("%s is %w", name, ErrAbsent)
}
