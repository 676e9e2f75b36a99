package language

import (
	"strings"
	"sync"
)

type origin uint8

const (
	englishWord origin = iota + 1
	foreignWord
)

// englishWords leaves out words that other languages use as often, such as "a", "in", "is", "was" and "will".
const englishWords = `the and you your of to for that this with have has are be been it not from our we they he she at on or if
but can what when how who why there here just would could should about my by get got please thanks thank now know
like think want need going out up some any more new click account dear u ur im dont its good time one then got`

// foreignWords leaves out words that English, its slang, its codes or its common names also use.
var foreignWords = [...]string{
	// German
	`der das und ist nicht ich sie ein eine einen einem mit für auf von zu zum zur dem den sich auch wir ihr ihre ihren ihnen
	wird werden sind oder aber noch nur wenn wie bei nach aus haben habe bitte dass mich mir dich dein deine mein meine heute
	jetzt schon kann gut hier uns ja nein bist hast mehr über wieder gibt diese vom`,
	// French
	`le les des une est et vous votre vos nous pour pas que qui dans sur avec ce cette je tu il elle sont mais ou où au aux du
	ne suis été être très merci bonjour mon moi toi tout fait à ça quand bien comme avez notre`,
	// Spanish and Portuguese
	`de el los las una por para con del es está esta este pero como más muy su sus se yo hay cuenta gracias hola tiene sin en
	ha sido aquí qué todo hoy não você seu sua uma um em dos ao foi são mais muito obrigado conta isso meu minha tem já é
	eu pra essa esse pelo nos porque cuando quando`,
	// Italian
	`di che della sono gli è anche questo questa più tuo tua alla nel delle dei grazie tutti suo sua perché essere stato sei
	non una sul dal cosa`,
	// Dutch and the Nordic languages
	`het een van ik niet uw voor zijn op dat naar ook bij wij deze wordt heeft aan maar och att är inte för på jag och din ditt
	og ikke jeg til som har av det ett vår ei että olet tämä ole sinun`,
	// Indonesian, Malay and Tagalog
	`yang yg dan untuk anda ini itu dari dengan tidak saya akan ke bisa sudah atau kami kamu aku ada dgn utk kalo udah mau
	juga lagi silahkan hadiah nomor ang ng mga sa ay ka ko mo na ako hindi lang para kung iyong ito naman ngayon`,
	// Polish, Czech, Romanian and Hungarian
	`się nie jest że jak czy oraz twoje twój aby przez jsem není váš vaše pro nebo și să pentru cu nu vă az és hogy egy nem ön`,
	// Turkish and Vietnamese
	`bir için ile bu çok değil daha olarak lütfen của và là không bạn được có cho các để với tôi này`,
	// Hindi in Latin letters, and Swahili
	`hai hain nahi kya aap aur mein kar karo liye aapka raha hoon kwa katika yako wako sana tafadhali`,
}

var functionWords = sync.OnceValue(func() map[uint64]origin {
	table := make(map[uint64]origin, 512)
	add := func(list string, from origin) {
		for w := range strings.FieldsSeq(list) {
			table[readWord(w, 0).key] = from
		}
	}
	for _, list := range foreignWords {
		add(list, foreignWord)
	}
	add(englishWords, englishWord)
	return table
})
