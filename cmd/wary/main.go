// Command wary finds social engineering in chat, SMS, mail and social posts.
package main

import (
	"os"

	"github.com/wary/wary/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
