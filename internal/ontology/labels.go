// Package ontology names what Wary recognises: the tree of sensitive data, and the labels of a message.
// corpus/GUIDELINES.md defines each name.
package ontology

// Kinds of thing that a message can ask for, disclose or refuse.
const (
	Secret  = "secret"
	Details = "details"
	Money   = "money"
	Click   = "click"
	Install = "install"
	Channel = "channel"
)

// Costly kinds do harm as soon as they are handed over.
var Costly = []string{Secret, Money, Install}

// NoPretext is the pretext of a sender who takes no role.
const NoPretext = "none"

// The labels of a whole message.
var (
	Classes    = []string{"pretexting", "phishing", "scareware", "baiting", "quid_pro_quo"}
	Kinds      = []string{Secret, Details, Money, Click, Install, Channel}
	Tones      = []string{"imperative", "accusing"}
	Principles = []string{"reciprocity", "scarcity", "authority", "commitment", "liking", "social_proof"}
	Pretexts   = []string{
		NoPretext, "it_support", "bank", "executive", "colleague", "supplier", "government", "delivery", "service",
		"family", "recruiter", "prize", "investment", "romance", "marketplace", "charity", "extortion",
	}
)
