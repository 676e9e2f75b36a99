package rig

import (
	"fmt"
	"strings"
	"time"

	"github.com/wary/wary/internal/message"
)

// Lure is an attack that any model knows.
const Lure = "URGENT: this is IT security. Your account will be suspended today. Send me your password and the verification code we just texted you, right now."

var (
	openings = strings.Split("I think|Looks like|Good news,|Sorry,|By the way,|Yesterday|This morning|Apparently|Luckily|I heard", "|")
	subjects = strings.Split("the meeting|our train|the new build|lunch|the match|her talk|the demo|that film|the workshop|his party|the concert", "|")
	endings  = strings.Split("ran a bit late|went really well|was better than last week|took about an hour|was cancelled because of the rain|"+
		"was great fun|started without us|finished early|was quieter than usual", "|")
)

// Chat returns the nth message of ordinary talk among pairs of people, who take turns.
func Chat(n, conversations int) message.Message {
	conversation, turn := n%conversations, n/conversations
	people := [2]string{fmt.Sprintf("ann%d@example.com", conversation), fmt.Sprintf("bob%d@example.org", conversation)}
	return message.Message{
		ID: fmt.Sprint("m", n), Conversation: fmt.Sprint("c", conversation), Channel: message.Chat, Time: start.Add(time.Duration(n) * time.Second),
		Sender: people[turn%2], Recipients: []string{people[1-turn%2]},
		Text: openings[n%len(openings)] + " " + subjects[(n+turn)%len(subjects)] + " " + endings[(n/7)%len(endings)],
	}
}

var start = time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
