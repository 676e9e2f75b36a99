package connect

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/wary/wary/internal/read"
)

// post sets the body as preformatted text, in which Telegram links no command, tag or number.
func (t *telegramBot) post(ctx context.Context, chat, id string, c card) (string, error) {
	text := strings.TrimSpace(c.Title + "\n" + c.Body + "\n" + c.Link)
	entities := []models.MessageEntity{
		{Type: models.MessageEntityTypeBold, Length: width(c.Title)},
		{Type: models.MessageEntityTypePre, Offset: width(c.Title) + 1, Length: width(strings.TrimSpace(c.Body))},
	}
	keyboard := models.InlineKeyboardMarkup{InlineKeyboard: [][]models.InlineKeyboardButton{}}
	for row := range slices.Chunk(c.Buttons, 3) {
		var keys []models.InlineKeyboardButton
		for _, b := range row {
			keys = append(keys, models.InlineKeyboardButton{Text: b.Label, CallbackData: b.Data})
		}
		keyboard.InlineKeyboard = append(keyboard.InlineKeyboard, keys)
	}
	preview := &models.LinkPreviewOptions{IsDisabled: bot.True()}
	if id == "" {
		sent, err := t.api.SendMessage(ctx, &bot.SendMessageParams{ChatID: chat, Text: text, Entities: entities, LinkPreviewOptions: preview, ReplyMarkup: keyboard})
		if err != nil {
			return "", err
		}
		return strconv.Itoa(sent.ID), nil
	}
	number, _ := strconv.Atoi(id)
	_, err := t.api.EditMessageText(ctx, &bot.EditMessageTextParams{
		ChatID: chat, MessageID: number, Text: text, Entities: entities, LinkPreviewOptions: preview, ReplyMarkup: keyboard,
	})
	switch {
	case says(err, "message is not modified"):
		err = nil
	case says(err, "message to edit not found"), says(err, "message can't be edited"), says(err, "MESSAGE_ID_INVALID"):
		err = errGone
	}
	return id, err
}

// says looks in a refusal's description, since Telegram gives most of them one code.
func says(err error, words string) bool { return err != nil && strings.Contains(err.Error(), words) }

func (t *telegramBot) act(ctx context.Context, v verb, on target) (err error) {
	if !slices.Contains(t.Groups, identifier(on.chat)) {
		return errors.New("the group is not watched")
	}
	if group, _ := strconv.ParseInt(on.chat, 10, 64); on.user == "channel"+strconv.FormatInt(read.TelegramChannel(group), 10) {
		return errors.New("an administrator wrote it, in the group's name")
	}
	if v == verbDelete {
		id, _ := strconv.Atoi(on.message)
		if _, err = t.api.DeleteMessage(ctx, &bot.DeleteMessageParams{ChatID: on.chat, MessageID: id}); says(err, "message to delete not found") {
			return nil
		}
		return err
	}
	if number, isChannel := strings.CutPrefix(on.user, "channel"); isChannel {
		id, _ := strconv.ParseInt(number, 10, 64)
		method := map[verb]string{verbBan: "banChatSenderChat", verbUnban: "unbanChatSenderChat"}[v]
		if method == "" {
			return errors.New("a channel can be banned, but not muted")
		}
		_, err = t.call(ctx, method, object{"chat_id": on.chat, "sender_chat_id": read.TelegramChannel(id)})
		return err
	}
	user, _ := strconv.ParseInt(strings.TrimPrefix(on.user, "user"), 10, 64)
	switch v {
	case verbMute:
		_, err = t.api.RestrictChatMember(ctx, &bot.RestrictChatMemberParams{
			ChatID: on.chat, UserID: user, Permissions: &models.ChatPermissions{}, UntilDate: int(time.Now().Add(muteSpan).Unix()),
		})
	case verbUnmute:
		_, err = t.api.RestrictChatMember(ctx, &bot.RestrictChatMemberParams{ChatID: on.chat, UserID: user, Permissions: everyPermission()})
	case verbBan:
		_, err = t.api.BanChatMember(ctx, &bot.BanChatMemberParams{ChatID: on.chat, UserID: user})
	case verbUnban:
		// Without OnlyIfBanned, Telegram would remove a member.
		_, err = t.api.UnbanChatMember(ctx, &bot.UnbanChatMemberParams{ChatID: on.chat, UserID: user, OnlyIfBanned: true})
	}
	return err
}

// everyPermission lifts a restriction. The group's own limits still hold.
func everyPermission() *models.ChatPermissions {
	return &models.ChatPermissions{
		CanSendMessages: true, CanSendAudios: true, CanSendDocuments: true, CanSendPhotos: true, CanSendVideos: true, CanSendVideoNotes: true,
		CanSendVoiceNotes: true, CanSendPolls: true, CanSendOtherMessages: true, CanAddWebPagePreviews: true, CanChangeInfo: true,
		CanInviteUsers: true, CanPinMessages: true, CanManageTopics: true, CanEditTag: true, CanReactToMessages: true,
	}
}
