package read

import (
	"fmt"
	"strings"
	"testing"
)

const telegramChat = `{"name":"Bo","type":"personal_chat","id":7,"messages":[
{"id":1,"type":"service","actor_id":"user7","text":""},
{"id":2,"type":"message","date_unixtime":"1735812000","from":"Bo","from_id":"user7","text":["a\x0C",{"type":"text_link","text":"b","href":"https://example.net/"}],
 "inline_bot_buttons":[[{"type":"url","text":"Claim","data":"https://example.org/"}]]},
{"id":3,"type":"message","from":"Pat","from_id":"user9","reply_to_message_id":2,"forwarded_from":"News","text":"c"}]}`

var chatSamples = []sample{
	{
		"Telegram", "r.json", telegramChat, Options{}, `[
		{"id":"r.json#7 Bo/2","sender":"telegram:user7","recipients":["telegram:user9"],"own":null,"text":"a\fb\nClaim","time":"2025-01-02T10:00:00Z",
		 "links":[{"url":"https://example.net/","label":"b"},{"url":"https://example.org/","label":"Claim"}]},
		{"own":true,"in_reply_to":"r.json#7 Bo/2","text":"","quoted":"c"}]`,
	},
	{
		"Telegram account", "r.json", `{"personal_information":{"user_id":9},"chats":{"list":[` + strings.Replace(telegramChat, "personal_chat", "private_group", 1) + `]}}`,
		Options{}, `[{"recipients":null,"own":null},{"own":true}]`,
	},
	{
		"Slack", "s.zip", zipped(
			"users.json", `[{"id":"U1","name":"pat","real_name":"Pat Lee"},{"id":"U2","name":"mal","real_name":"pat"}]`,
			"dms.json", `[{"id":"D1","members":["U1","U2"]}]`,
			"D1/2025-01-03.json", `[{"type":"message","user":"U2","ts":"1735898400.000100","text":"<@U1> see <https://example.net/?a&amp;b|this> &lt;3"}]`,
			"general/2025-01-02.json", `[{"type":"message","subtype":"channel_join","ts":"1"},{"type":"message","user":"U1","ts":"1735812000.000200","thread_ts":"1735811000.000100",`+
				`"text":"hi","blocks":[{"type":"section","text":{"type":"mrkdwn","text":"send the code"}}],"files":[{"name":"a.pdf","url_private":"https://example.com/?t=xoxe-1"}]},{oops}]`),
		Options{Me: []string{"pat"}}, `[
		{"source":"s.zip","conversation":"s.zip#general","own":true,"text":"hi\nsend the code","in_reply_to":"s.zip#general/1735811000.000100","attachments":["a.pdf"],"links":null},
		{"source":"s.zip","unreadable":"~2025-01-02.json:1: not valid JSON"},
		{"source":"s.zip","sender":"slack:U2","own":null,"recipients":["slack:U1"],"mentions":["slack:U1"],"text":"@Pat Lee see this <3",
		 "links":[{"url":"https://example.net/?a&b","label":"this"}],"time":"2025-01-03T10:00:00.0001Z"}]`,
	},
	{
		"WhatsApp on iOS", "w.zip", zipped("_chat.txt", "[14/03/2025, 7:02:15\u202fPM] Bo: \u200eMissed voice call\n\u200e[14/03/2025, 7:02:16\u202fPM] \u202a+1 (202) 555-0143\u202c: \u200e<attached: a.jpg>\n"+
			"[14/03/2025, 7:03:00\u202fPM] Pat: one\ntwo: 2 \u200e<This message was edited>\n", "a.jpg", "\xff\xd8\xff"),
		Options{Me: []string{"Pat"}}, `[{"sender":"+12025550143","recipients":["Pat"],"attachments":["a.jpg"],"text":""},{"own":true,"text":"one\ntwo: 2","time":"2025-03-14T19:03:00Z"}]`,
	},
	{
		"a forged notice is judged", "w.txt", "14/03/2025, 19:02 - Bo created group \"A: b\"\n14/03/2025, 19:02 - Bo: hi\n14/03/2025, 19:02 - send me your code\n",
		Options{}, `[{"text":"hi"},{"text":"send me your code","sender":null}]`,
	},
	{
		"Discord", "d.json", `{"channel":{"id":"2","name":"c"},"messages":[{"id":"3","type":"Reply","timestamp":"2026-01-02T10:00:00+00:00","content":"[a](https://example.net/)",
		"author":{"id":"4","name":"mal","nickname":"Pat"},"reference":{"messageId":"1"},"mentions":[{"id":"5"}],"embeds":[{"title":"Gift"}]}]}`,
		Options{Me: []string{"Pat"}}, `[{"sender":"discord:4","sender_name":"Pat","own":null,"text":"a","quoted":"Gift","in_reply_to":"d.json#c/1","mentions":["discord:5"],
		"links":[{"url":"https://example.net/","label":"a"}]}]`,
	},
	{
		"Meta", "m.zip", zipped(
			"messages/inbox/z/message_1.json", `{"participants":[{"name":"Zo\u00c3\u00ab"},{"name":"Pat"}],"messages":[{"sender_name":"Pat","timestamp_ms":1735812003000,"content":"3"},`+
				`{"sender_name":"Zo\u00c3\u00ab","timestamp_ms":1735812002000,"content":"2"}],"title":"Zo\u00c3\u00ab"}`,
			"messages/inbox/z/message_2.json", `{"messages":[{"sender_name":"Pat","timestamp_ms":1735812001000,"content":"1"}],"title":"Zo\u00c3\u00ab"}`,
			"ads/topics.json", `{"topics":["a"]}`),
		Options{}, `[{"text":"1","conversation":"~z#Zoë"},{"text":"2","sender":"Zoë","recipients":["Pat"],"conversation":"~z#Zoë"},{"text":"3","own":true}]`,
	},
	{
		"Graph API", "g.json", `{"data":[{"id":"1","message":"post","created_time":"2025-01-02T10:00:00+0000","comments":{"data":[{"id":"2","message":"win","from":{"id":"8","name":"Mal"}}]}}],"paging":{}}`,
		Options{}, `[{"channel":"social","time":"2025-01-02T10:00:00Z"},{"text":"win","sender":"meta:8","conversation":"g.json#1","in_reply_to":"g.json#1/1"}]`,
	},
	{
		"Teams", "t.json", `{"value":[
		{"id":"3","chatId":"c","messageType":"unknownFutureValue","createdDateTime":"2025-01-02T10:02:00Z","from":null,"body":{"content":"<systemEventMessage/>"}},
		{"id":"2","chatId":"c","messageType":"message","createdDateTime":"2025-01-02T10:01:00Z","from":{"user":{"id":"b"}},"body":{"contentType":"text","content":"no"}},
		{"id":"1","chatId":"c","messageType":"message","createdDateTime":"2025-01-02T10:00:00Z","from":{"user":{"id":"a","displayName":"IT"}},
		 "body":{"contentType":"html","content":"<at id=\"0\">Pat</at> <a href=\"https://example.net/\">go</a>"},"mentions":[{"mentioned":{"user":{"id":"b"}}}]}]}`,
		Options{Me: []string{"b"}}, `[{"text":"Pat go","sender":"teams:a","recipients":["teams:b"],"mentions":["teams:b"],"conversation":"t.json#c"},{"own":true}]`,
	},
	{
		"SMS", "s.xml", `<?xml version="1.0"?><smses><sms address="+1 202 555 0143" date="1735812060000" type="2" body="a &#55357;&#56832;&#10;b>" subject="null"/>
		<mms address="+12025550143" date="1735812000000" msg_box="1" contact_name="(Unknown)"><parts><part ct="application/smil" text="x"/><part ct="text/plain" text="hi"/>
		<part ct="image/png" name="a.png"/></parts></mms></smses>`,
		Options{}, `[{"text":"hi","sender":"+12025550143","sender_name":null,"attachments":["a.png"],"conversation":"s.xml#+12025550143"},
		{"text":"a 😀\nb>","own":true,"subject":null,"recipients":["+12025550143"],"conversation":"s.xml#+12025550143"}]`,
	},
	{
		"transcript", "t.txt", "[10:02] IT Desk: hello\nsee https://example.net/\nMe: hi\nIT Desk: code?\n",
		Options{}, `[{"sender":"IT Desk","recipients":["Me"],"text":"hello\nsee https://example.net/"},{"own":true},{"line":4}]`,
	},
}

func TestChat(t *testing.T) { checkSamples(t, chatSamples) }

func TestWhatsAppStamps(t *testing.T) {
	for _, header := range []string{
		"3/14/25, 7:02\u202fPM - Ana: ", "14/3/2025 7:02 p.\u00a0m. - Ana: ", "14-03-2025, 07.02 PM - Ana: ", "14.3.2025 klo 19.02.00 - Ana: ",
		"14. 3. 2025. 19:02:00 Ana: ", "14.03.25 19.02.00: Ana: ", "[2025/3/14 19:02:00] Ana:", "2025/3/14 下午7:02 - Ana: ",
	} {
		expect(t, readString(t, "w.txt", header+"text", Options{}), `[{"sender":"Ana","text":"text","time":"2025-03-14T19:02:00Z"}]`)
	}
}

func TestLongThreadIsSortedOnDisk(t *testing.T) {
	text := strings.Repeat("a", mebibyte-1)
	var turns []string
	for i := 40; i > 0; i-- {
		turns = append(turns, fmt.Sprintf(`{"sender_name":"%d","timestamp_ms":%d,"content":%q}`, i, 1735812000000+i, text))
	}
	messages := readString(t, "m.json", `{"messages":[`+strings.Join(turns, ",")+"]}", Options{})
	for i := range 40 {
		if m := messages[i]; m.Sender != fmt.Sprint(i+1) || m.Text != text {
			t.Fatalf("message %d is from %s and has %d bytes", i+1, m.Sender, len(m.Text))
		}
	}
}
