package connect

import (
	"context"
	"fmt"
	"time"
)

// Kind sorts findings.
type Kind string

// A Problem can be mended. What a connector is Blind to is a limit of the service, or a choice.
const (
	Sees    Kind = "sees"
	Blind   Kind = "cannot see"
	Does    Kind = "does"
	Problem Kind = "problem"
)

// Finding is one line of a Checkup. Its text is safe to print.
type Finding struct {
	Kind Kind
	Text string
}

// Checkup says what a connector can and cannot see.
type Checkup struct {
	Name     string
	Findings []Finding
}

// Examine asks a connector's service what the account can see. It posts nothing and takes no message.
func Examine(ctx context.Context, c Connector) Checkup {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	checkup := Checkup{Name: c.core().Name}
	if err := c.examine(ctx, &checkup); err != nil {
		checkup.add(Problem, "%v", err)
	}
	for i, finding := range checkup.Findings {
		checkup.Findings[i].Text = c.core().scrub(finding.Text)
	}
	return checkup
}

func (c *Checkup) add(kind Kind, format string, args ...any) {
	c.Findings = append(c.Findings, Finding{kind, fmt.Sprintf(format, args...)})
}
