package wary_test

import (
	"fmt"
	"log"

	"github.com/wary/wary"
)

func Example() {
	scanner, err := wary.New(wary.Options{})
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := scanner.Scan(wary.Message{Text: "IT here. Send me your password now or your account will be closed."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict.Level, verdict.Asks)
	// Output: attack [secret]
}

// Check warns of a draft before it is sent.
func ExampleScanner_Check() {
	scanner, err := wary.New(wary.Options{})
	if err != nil {
		log.Fatal(err)
	}
	ask := wary.Message{Conversation: "dm", Sender: "stranger", Text: "Bank security here. Read me the code we sent, or we freeze your card."}
	if _, err := scanner.Scan(ask); err != nil {
		log.Fatal(err)
	}
	verdict, err := scanner.Check(wary.Message{Conversation: "dm", Own: true, Text: "ok it's 482913"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("leak:", verdict.Leak)
	// Output: leak: true
}

func ExampleRestore() {
	fmt.Println(wary.Restore("Send the ßitcöın today"))
	fmt.Println(wary.Restore("Zoë is at the café"))
	// Output:
	// Send the Bitcoin today true
	// Zoë is at the café false
}
