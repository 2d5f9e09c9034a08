package behaviour

import (
	"math/bits"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Every byte of every message comes through here. Where words end is unpredictable, so the loops avoid branching on it.

// word is a hash of a word in lower case, or of two. It is 0 for none.
type word uint64

func (w word) with(letter byte) word { return word(bits.RotateLeft64(uint64(w), 7) ^ uint64(letter)) }

func (w word) then(next word) word { return w*0x9E3779B97F4A7C15 + next }

// lexicon is a table of words and pairs in which no two share a slot.
type lexicon struct {
	spread  word
	slots   [1 << 13]uint16
	entries []entry
}

type entry struct {
	word  word
	shows cue
}

func (l *lexicon) slot(w word) *uint16 { return &l.slots[w*l.spread>>51] }

func (l *lexicon) shows(w word) (shown cue) {
	e := l.entries[*l.slot(w)]
	if e.word == w {
		shown = e.shows
	}
	return shown
}

// add returns false if two entries would share a slot.
func (l *lexicon) add(list string, shows cue) bool {
	for text := range strings.FieldsSeq(list) {
		var first, w word
		for i := range len(text) {
			if text[i] == '_' {
				first, w = w, 0
			} else {
				w = w.with(text[i])
			}
		}
		w = first.then(w)
		slot := l.slot(w)
		if *slot == 0 {
			*slot, l.entries = uint16(len(l.entries)), append(l.entries, entry{word: w})
		}
		if l.entries[*slot].shows |= shows; l.entries[*slot].word != w {
			return false
		}
	}
	return true
}

var english = sync.OnceValue(func() *lexicon {
	for spread := word(1); ; {
		spread = spread.then(1) | 1
		l := &lexicon{spread: spread, entries: make([]entry, 1)} // the first entry is that of every other word
		apart := l.add(toolActions, toolAction) && l.add(commonWords, commonWord)
		for i, category := range Categories {
			apart = apart && l.add(category.cues, 1<<i)
		}
		if apart {
			return l
		}
	}
})

// class is what an ASCII character is. Its numbers are 0 or 1, and letter is 0 for what is no part of a word.
type class struct{ letter, inWord, stops uint8 }

var classes = func() (table [utf8.RuneSelf]class) {
	for c := range table {
		if r := rune(c); unicode.IsLetter(r) || unicode.IsDigit(r) {
			table[c] = class{letter: uint8(unicode.ToLower(r)), inWord: 1}
		} else if strings.ContainsRune(".!?", r) {
			table[c].stops = 1
		}
	}
	return table
}()

// reading is what one pass over a message finds.
type reading struct {
	chars, stops int
	// words counts the words in ASCII, and foreign the letters outside it.
	words, foreign int
	cues           cue

	previous word
}

func scan(text string) reading {
	r := reading{chars: len(text)}
	var words [256]word
	var current word
	var count, inWord uint8
	stops := 0
	for i := 0; i < len(text); i++ {
		var c class
		if b := text[i]; b < utf8.RuneSelf && b != '\'' {
			c = classes[b]
		} else {
			var size int
			c, size = r.classify(text[i:], inWord == 1)
			i += size - 1
		}
		words[count] = current
		count += inWord &^ c.inWord
		current, inWord, stops = current.with(c.letter)&-word(c.inWord), c.inWord, stops+int(c.stops)
		if count == uint8(len(words)-1) {
			r.take(words[:count])
			count = 0
		}
	}
	words[count], r.stops = current, stops
	r.take(words[:count+inWord])
	return r
}

// classify reads an apostrophe, or a character outside ASCII.
func (r *reading) classify(text string, inWord bool) (c class, size int) {
	letter, size := utf8.DecodeRuneInString(text)
	switch r.chars -= size - 1; {
	case (letter == '\'' || letter == '’') && inWord && size < len(text) && text[size] >= 'A':
		c = class{letter: '\'', inWord: 1}
	case letter == '。' || letter == '！' || letter == '？':
		c.stops = 1
	case size > 1 && (letter >= '\u3040' && letter <= '\ud7a3' || unicode.IsLetter(letter)):
		r.foreign++
	}
	return c, size
}

func (r *reading) take(words []word) {
	known, cues, previous := english(), r.cues, r.previous
	for _, w := range words {
		cues, previous = cues|known.shows(w)|known.shows(previous.then(w)), w
	}
	r.words, r.cues, r.previous = r.words+len(words), cues, previous
}
