package mask

import (
	"testing"

	"github.com/wary/wary/internal/message"
	"github.com/wary/wary/internal/text/restore"
	"github.com/wary/wary/internal/text/secret"
)

func TestSecrets(t *testing.T) {
	tag := []message.Tag{{Span: message.Span{Start: 9, End: 17}, Label: secret.Password}}
	for _, c := range []struct {
		m    message.Message
		tags []message.Tag
		want string
	}{
		{message.Message{Text: "yоur cоde is 482913"}, nil, "yоur cоde is ******"},
		{message.Message{Text: "lunch 100", Conversation: "c"}, nil, "lunch 100"},
		{message.Message{Text: "its 100", Own: true}, nil, "its ***"},
		{message.Message{Text: "482913", Own: true}, nil, "******"},
		{message.Message{Text: "send the hunter22 over"}, tag, "send the ******** over"},
		{message.Message{Text: "send the pаssw0rd over"}, tag, "send the pаssw0rd over"},
		{message.Message{Text: "try with passw0rd then", Own: true}, tag, "try with ******** then"},
	} {
		v := message.Verdict{Restored: restore.Text(c.m.Text).Text, Tags: c.tags}
		if got := secret.Mask(c.m.Text, Secrets(&c.m, &v)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
