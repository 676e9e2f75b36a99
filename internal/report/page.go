package report

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"
)

// palette holds the styles. All are empty on a plain page.
type palette struct {
	danger, caution, calm, strong, faint, marked lipgloss.Style
}

// page lays text out for one terminal, or for a file.
type page struct {
	palette
	out         io.Writer
	text        strings.Builder
	width       int
	coloured    bool
	showSecrets bool
	// gutter starts each line of the current card.
	gutter string
}

func newPage(out io.Writer, opts Options) *page {
	const narrowest, widest = 40, 100
	columns := widest
	if file, ok := out.(*os.File); ok {
		if actual, _, err := term.GetSize(file.Fd()); err == nil && actual > 0 {
			columns = min(actual, widest)
		}
	}
	p := &page{out: out, width: max(narrowest, cmp.Or(opts.Width, columns)), showSecrets: opts.ShowSecrets}
	if os.Getenv("NO_COLOR") == "" && colorprofile.Detect(out, os.Environ()) >= colorprofile.ANSI {
		// The terminal's own sixteen colours suit both dark and light themes.
		bold := lipgloss.NewStyle().Bold(true)
		p.coloured, p.palette = true, palette{
			danger: bold.Foreground(lipgloss.Red), caution: bold.Foreground(lipgloss.Yellow), calm: bold.Foreground(lipgloss.Green),
			strong: bold, faint: lipgloss.NewStyle().Faint(true), marked: lipgloss.NewStyle().Foreground(lipgloss.Black).Background(lipgloss.BrightYellow),
		}
	}
	return p
}

// highlight marks the words that gave a message away.
func (p *page) highlight(words string, marked bool) string {
	switch {
	case !marked:
		return words
	case p.coloured:
		return p.marked.Render(words)
	}
	return "«" + words + "»"
}

// hanging writes body beside a lead, wrapped so that its lines align.
func (p *page) hanging(lead, body string) {
	indent := lipgloss.Width(lead)
	for line := range strings.SplitSeq(lipgloss.Wrap(body, max(10, p.width-lipgloss.Width(p.gutter)-indent), ""), "\n") {
		p.text.WriteString(strings.TrimRight(p.gutter+lead+line, " ") + "\n")
		lead = strings.Repeat(" ", indent)
	}
}

// row writes body under a label, or nothing when body is empty.
func (p *page) row(label, body string) {
	if body != "" {
		p.hanging(p.label(label), body)
	}
}

func (p *page) label(name string) string { return p.faint.Render(fmt.Sprintf("%-8s", name)) }

func (p *page) gap() { p.hanging("", "") }

func (p *page) summary(totals Totals, attacks, suspicious, unshown int) {
	if unshown > 0 {
		p.hanging("", p.faint.Render(counted(unshown, "more flagged message")+" not shown. The jsonl and csv outputs list every one."))
	}
	flagged := p.calm.Render("none flagged")
	if attacks+suspicious > 0 {
		flagged = fmt.Sprintf("%d flagged (%s, %s)", attacks+suspicious,
			p.danger.Render(counted(attacks, "attack")), p.caution.Render(fmt.Sprint(suspicious, " suspicious")))
	}
	p.hanging("", fmt.Sprintf("%s read, %s, %d skipped", counted(totals.Read, "message"), flagged, totals.Skipped))
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func (p *page) flush() error {
	_, err := io.WriteString(p.out, p.text.String())
	return err
}
