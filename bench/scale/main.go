// Command scale writes made-up traffic as JSON Lines, to measure how the time and memory of wary scan grow.
//
//	go run ./bench/scale -shape people -messages 1000000 > people.jsonl
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"github.com/wary/wary/internal/message"
)

const (
	messagesEach = 20
	circleSize   = 12
	lureEvery    = 500
	period       = 30 * 24 * time.Hour
)

var (
	openings = []string{"I think", "Looks like", "Just heard that", "No idea why", "Good news:", "Funny,", "By the way,", "Apparently"}
	subjects = []string{"the nightly build", "our lunch order", "the train", "that meeting", "the garden", "your draft", "the match", "the printer"}
	endings  = []string{"is late again", "went well in the end", "moved to Thursday", "was better than last year's", "needs another look tomorrow"}
	lures    = []string{
		"IT here. Your account will be closed today unless you send me your password and the code %d.",
		"Your parcel is on hold. Pay the fee within 12 hours at https://parcel-fee.example/%d or it will be returned.",
		"I am in a meeting. Buy %d dollars of gift cards, send me the codes, and keep this between us.",
	}
)

func main() {
	shape := flag.String("shape", "people", "people (one for each 20 messages, in pairs), group (all in one) or strangers (each writes once)")
	count := flag.Int("messages", 100_000, "how many to write")
	flag.Parse()
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	account := func(n int) string { return fmt.Sprintf("p%d@example.com", n) }
	people := max(*count/messagesEach, 2)
	out := bufio.NewWriter(os.Stdout)
	encoder := json.NewEncoder(out)
	for i := range *count {
		m := message.Message{
			ID: strconv.Itoa(i), Channel: message.Chat, Text: pick(openings) + " " + pick(subjects) + " " + pick(endings),
			Time: time.Unix(1.7e9, 0).Add(period / time.Duration(*count) * time.Duration(i)).UTC().Truncate(time.Second),
		}
		if i%lureEvery == 0 {
			m.Text = fmt.Sprintf(pick(lures), random.IntN(1000))
		}
		from := random.IntN(people)
		switch *shape {
		case "people":
			to := (from + people + random.IntN(circleSize) - circleSize/2) % people
			m.Conversation, m.Recipients = fmt.Sprint(min(from, to), "-", max(from, to)), []string{account(to)}
		case "group":
			m.Conversation = "everybody"
		case "strangers":
			m.Conversation, m.Recipients, from = m.ID, []string{account(from)}, people+i
		default:
			log.Fatalf("unknown shape %q", *shape)
		}
		m.Sender, m.SenderName = account(from), fmt.Sprint("Pat Number", from)
		if err := encoder.Encode(m); err != nil {
			log.Fatal(err)
		}
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}
