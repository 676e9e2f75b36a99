package link

// The codes of the evidence that Check returns. They are stable.
const (
	CodeMismatchKnown = "link_mismatch_known"
	CodeMismatch      = "link_mismatch"
	CodeTracked       = "link_tracked"
	CodeLookalike     = "link_lookalike"
	CodeTypo          = "link_typo"
	CodeIDN           = "link_idn"
	CodeBrandInHost   = "link_brand_in_host"
	CodeBrandInPath   = "link_brand_in_path"
	CodeBrandClaim    = "link_brand_claim"
	CodeShortener     = "link_shortener"
	CodeFreeHosting   = "link_free_hosting"
	CodeFileSharing   = "link_file_sharing"
	CodeRawIP         = "link_raw_ip"
	CodeSuspiciousTLD = "link_suspicious_tld"
	CodeDisguised     = "link_disguised"
	CodeMangled       = "link_mangled"
	CodeMessenger     = "link_messenger"
	CodeLureWords     = "link_lure_words"
	CodeRandomHost    = "link_random_host"
	CodeHostModel     = "link_host_model"
	CodeProgram       = "link_program"
	CodeMassMention   = "link_mass_mention"
	CodeUnknown       = "link_unknown"
	CodeKnown         = "link_known"

	CodeSenderBrand     = "sender_brand_claim"
	CodeSenderLookalike = "sender_lookalike"
	CodeSenderKnown     = "sender_known"
	CodeAuthFailed      = "auth_failed"
	CodeReplyTo         = "reply_to_diverted"
	CodeHiddenText      = "hidden_text"

	CodeAttachmentDisguised = "attachment_disguised"
	CodeAttachmentProgram   = "attachment_program"
	CodeAttachmentRisky     = "attachment_risky"
)

// weights holds each code's default weight in log-odds. docs/links.md has the measurements behind them.
var weights = map[string]float64{
	CodeMismatchKnown: 2.0,
	CodeMismatch:      0.5,
	CodeTracked:       0.02,
	CodeLookalike:     3.5,
	CodeTypo:          2.5,
	CodeIDN:           1.0,
	CodeBrandInHost:   2.2,
	CodeBrandInPath:   1.0,
	CodeBrandClaim:    1.4,
	CodeShortener:     1.3,
	CodeFreeHosting:   1.2,
	CodeFileSharing:   0.1,
	CodeRawIP:         1.5,
	CodeSuspiciousTLD: 0.9,
	CodeDisguised:     2.0,
	CodeMangled:       8.0,
	CodeMessenger:     1.3,
	CodeLureWords:     1.8,
	CodeRandomHost:    1.0,
	CodeHostModel:     1.5,
	CodeProgram:       0.8,
	CodeMassMention:   1.5,
	CodeUnknown:       1.0,
	CodeKnown:         -0.8,

	CodeSenderBrand:     1.8,
	CodeSenderLookalike: 2.0,
	CodeSenderKnown:     -0.8,
	CodeAuthFailed:      1.5,
	CodeReplyTo:         0.8,
	CodeHiddenText:      0.3,

	CodeAttachmentDisguised: 3.0,
	CodeAttachmentProgram:   2.0,
	CodeAttachmentRisky:     0.7,
}
