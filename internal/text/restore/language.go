package restore

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// alphabets lists the letters beyond a to z that one language, or one way of romanising, uses.
var alphabets = [...]string{
	"àâæçéèêëîïôœùûüÿ",     // French
	"äöüßé",                // German
	"áéíñóúüªºàèòïçŀ",      // Spanish, Catalan
	"áàâãçéêíóôõúüªº",      // Portuguese
	"àèéìíîòóùú",           // Italian, Gaelic
	"áéíóúëïöüèĳâêîôûŉ",    // Dutch, Afrikaans
	"åäöæøéüšžõáóíúýðþ",    // Nordic, Estonian
	"ąćęłńóśźż",            // Polish
	"áčďéěíňóřšťúůýžäĺľôŕ", // Czech, Slovak
	"áéíóöőúüű",            // Hungarian
	"ăâîșțşţ",              // Romanian
	"čćđšž",                // Croatian
	"çğıöşüâîûəäňýžñêë",    // Turkic, Kurdish, Albanian
	"āčēģīķļņšūžąęėįų",     // Baltic
	"âêîôûŵŷáéïëàè",        // Welsh
	"ċġħżàèìòù",            // Maltese
	"ĉĝĥĵŝŭ",               // Esperanto
	"áčđŋšŧžäöåæø",         // Sami
	"àáảãạăằắẳẵặâầấẩẫậđèéẻẽẹêềếểễệìíỉĩịòóỏõọôồốổỗộơờớởỡợùúủũụưừứửữựỳýỷỹỵð", // Vietnamese
	"āáǎàēéěèīíǐìōóǒòūúǔùüǖǘǚǜŏŭ",  // Pinyin, romanised Japanese and Korean, Polynesian
	"āīūēōṛṝḷṃṁḥṅñṭḍṇśṣẓḫšġḏṯǧʿʾ",  // romanised Indic and Semitic
	"ẹọṣịụṅàáèéìíòóùúńǹ",           // Yoruba, Igbo
	"ɛɔŋɖƒɣʋɓɗƙƴɲǝãẽĩõũáéíóúàèìòù", // other African languages
}

// alphabetsOf holds a bit for each alphabet that has a letter.
var alphabetsOf = sync.OnceValue(func() map[rune]uint32 {
	sets := map[rune]uint32{}
	for i, letters := range alphabets {
		for _, r := range letters {
			sets[r] |= 1 << i
			sets[unicode.ToUpper(r)] |= 1 << i
		}
	}
	sets['İ'] = sets['ı']
	// Typesetting leaves ligatures in any language.
	for _, r := range "ﬀﬁﬂﬃﬄ" {
		sets[r] = ^uint32(0)
	}
	return sets
})

// fitsAlphabet reports whether one language has all the Latin letters of a word.
func fitsAlphabet(word string) bool {
	fits := ^uint32(0)
	for _, r := range word {
		if r >= utf8.RuneSelf && scriptOf(r) == latin {
			fits &= alphabetsOf()[r]
		}
	}
	return fits != 0
}

// loanwords keep their accents in English.
var loanwords = sync.OnceValue(func() map[string]bool {
	return setOf(`à café cafés résumé résumés resumé naïve naïvely naïveté fiancé fiancée cliché clichés décor déjà entrée entrées exposé façade
		façades rosé sauté sautéed soufflé touché protégé protégée matinée purée pâté crème crêpe crêpes château élite élites rôle rôles régime
		régimes début débuted débuts première premières premièred dépôt détente émigré née attaché communiqué coupé passé blasé risqué soirée
		coöperate coöperation coördinate coördination reëlect reënter preëminent piñata jalapeño jalapeños señor niño niña über pokémon
		açaí maté saké animé latté lamé divorcé divorcée mêlée fête hôtel séance à-la vis-à-vis voilà doppelgänger döner föhn ångström tête
		canapé flambé consommé béchamel brûlée maître outré précis éclair élan épée ingénue manœuvre encyclopædia mediæval æsthetic sì sí`)
})

// englishMarkers are common in English and rare in other languages.
var englishMarkers = sync.OnceValue(func() map[string]bool {
	return setOf(`the you your and this that with for have has are be please our from been it not is of to we will can if my here now or at by`)
})

// foreignMarkers are common in another language that has accents or many speakers, and rare in English.
var foreignMarkers = sync.OnceValue(func() map[string]bool {
	return setOf(`der das und ist nicht sie ihr ihre ihren ich ein eine für mit von zu wir wurde auf dem sind haben bitte
		le les des une est vous votre vos nous et pas que qui dans pour sur je ne ce il elle du au avec très été
		el los las una por para con su sus es está del usted muy más pero lo se
		não você seu sua uma com foi são os ao em che non di della sono è
		het een niet uw voor zijn och att för är det ikke og på jag jeg
		bir ve bu için çok değil nie się jest że na și să în este az egy és
		của và là không bạn tôi có được yang dan ini itu untuk tidak anda saya dari aku ang ng mga sa`)
})

// language sums up which language the Latin words of a text are in.
type language struct {
	english, foreign int // markers
	plain, unlisted  int // ASCII words, and those of them that the lexicon lacks
}

func (l *language) count(w *word) {
	if w.letters[latin] == 0 || w.length > longestWord {
		return
	}
	if w.ascii && w.length >= 3 && w.letters[noScript] == 0 && !w.capitalised() {
		l.plain++
		if !w.node.IsWord() {
			l.unlisted++
		}
	}
	const longestMarker = 6
	if w.length > longestMarker {
		return
	}
	spelling := strings.ToLower(w.text)
	if w.scripts() > 1 {
		spelling = strings.ToLower(foldTwins(w.text))
	}
	if englishMarkers()[spelling] {
		l.english++
	} else if foreignMarkers()[spelling] {
		l.foreign++
	}
}

func (l *language) isForeign() bool {
	return l.foreign > l.english || l.english == 0 && l.plain >= 3 && 2*l.unlisted > l.plain
}

func (l *language) isEnglish() bool { return l.english > 4*l.foreign && 4*l.unlisted <= l.plain }
