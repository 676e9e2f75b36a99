// Package spreadsheet keeps text from running as a formula.
package spreadsheet

import "strings"

// Escape puts an apostrophe before whatever a spreadsheet would run in a one-line value. That includes what follows a
// semicolon, since in many countries a spreadsheet starts a new cell there.
func Escape(value string) string {
	parts := strings.Split(value, ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, " \"\ufeff\u200b"), "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
