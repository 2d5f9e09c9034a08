package trace

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

const (
	longestName    = 120
	longestExcerpt = 160
)

// Name returns a copy of a recorded id or name that is fit to keep and publish:
// bounded, with no absolute path and no credential.
func Name(recorded string) string {
	if recorded == "" || isUUID(recorded) {
		return strings.Clone(recorded)
	}
	slot := &recentNames[xxhash.Sum64String(recorded)%uint64(len(recentNames))]
	if recent := slot.Load(); recent != nil && *recent == recorded {
		return *recent
	}
	name := recorded
	if isAbsolute(name) {
		name = BaseName(name)
	}
	if name = strings.Clone(clip(Mask(ShortenPaths(name)), longestName)); name == recorded {
		slot.Store(new(name))
	}
	return name
}

// recentNames holds names that were fit as they came. The same few programs, tools and models come again and again.
var recentNames [1024]atomic.Pointer[string]

// Excerpt returns a short copy of recorded text on one line, with credentials masked. It is for local reports only.
func Excerpt(recorded string) string {
	// Mask before the last cut, so that no credential is cut into a shape that escapes it.
	masked := Mask(clip(recorded, 64*longestExcerpt))
	return strings.Clone(clip(strings.Join(strings.Fields(masked), " "), longestExcerpt))
}

// ShowPath returns a path that the user gave, in a form fit for a message.
func ShowPath(path string) string {
	if filepath.IsAbs(path) {
		return "…/" + filepath.Base(path)
	}
	return filepath.ToSlash(path)
}

// folders matches those of an absolute path within a text. The first group is what comes before it.
var folders = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[\s"'=(,;]|[^:/]/|file:)(?:~|[A-Za-z]:)?[/\\]+(?:[^\s"'/\\]+[/\\]+)+`)
})

// ShortenPaths leaves only the last element of each absolute path in a name, or in a message that a library wrote.
func ShortenPaths(text string) string {
	if !strings.ContainsAny(text, `/\`) {
		return text
	}
	return folders().ReplaceAllString(text, "${1}…/")
}

// BaseName returns the last element of a path of any system.
func BaseName(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[strings.LastIndexAny(path, `/\`)+1:]
}

func isUUID(text string) bool {
	return len(text) == 36 && text[8] == '-' && text[13] == '-' &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '-' && (r < '0' || r > '9') && (r < 'a' || r > 'f') })
}

func isAbsolute(path string) bool {
	return len(path) > 2 && (path[0] == '/' || path[0] == '\\' || path[:2] == "~/" || path[1:3] == `:\` || path[1:3] == ":/") ||
		strings.HasPrefix(path, "file:/")
}

func clip(text string, runes int) string {
	for i := range text {
		if runes--; runes < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// keyShapes holds the well-known starts of keys, each with the pattern of the rest.
var keyShapes = []struct{ starts, rest string }{
	{"sk- glpat-", `[\w-]{16,}`},
	{"sk_live_ sk_test_ rk_live_ rk_test_", `\w{16,}`},
	{"ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `\w{20,}`},
	{"xoxa- xoxb- xoxp- xoxr- xoxs-", `[\w-]{10,}`},
	{"AKIA ASIA", `[A-Z0-9]{16}`},
	{"AIza", `[\w-]{30,}`},
	{"hf_ npm_", `\w{30,}`},
	{"eyJ", `[\w-]{8,}\.[\w-]{8,}\.[\w-]*`},
	{"0x", `[0-9a-fA-F]{64}`},
}

// In each pattern, the first group is the part that stays.
var credentialPatterns = sync.OnceValue(func() []*regexp.Regexp {
	const value = `(?:"(?:[^"\\]|\\.)*"?|\\+"[^"]*"?|'[^']*'?|[^\s"'&;]+)`
	const word = `(?:(?:api|access|private|account)[_-]?key|_(?:key|pass|pwd|pat|auth)\b|secret|passw(?:or)?d|passphrase|token|credentials?|` +
		`mnemonic|seed[_ -]?phrase|[?&](?:key|sig|signature)\b)`
	var keys []string
	for _, shape := range keyShapes {
		keys = append(keys, "(?:"+strings.ReplaceAll(shape.starts, " ", "|")+")"+shape.rest)
	}
	return []*regexp.Regexp{
		regexp.MustCompile(`(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$)`),
		regexp.MustCompile(`()\b(?:` + strings.Join(keys, "|") + `)`),
		regexp.MustCompile(`(?i)(\bbearer\s+|\bauthorization:\s*(?:basic|token)\s+)[\w.~+/=-]{8,}`),
		regexp.MustCompile(`(?i)(` + word + `(?:_[\w-]+)?\\?["']?\s*[=:]\s*|--[\w-]*` + word + `\s+)` + value),
		regexp.MustCompile(`(://[^/\s:@]*:)[^/\s@]+@`),
		regexp.MustCompile(`(https?://)[\w-]{20,}@`),
		regexp.MustCompile(`(?i)(\bcookie:\s*)[^"'\n]+`),
		regexp.MustCompile(`(\b(?:mysql\w*|mariadb)\s(?:[^|;&\n]*\s)?-p|\b(?:sshpass|login)\s(?:[^|;&\n]*?\s)?-p\s*)` + value),
		regexp.MustCompile(`((?:\s-u|\s--user)\s+[^\s:]+:)\S+`),
	}
})

// Mask hides whatever looks like a credential.
func Mask(text string) string {
	if plainlyHarmless(text) {
		return text
	}
	for _, pattern := range credentialPatterns() {
		text = pattern.ReplaceAllString(text, "${1}[masked]")
	}
	return text
}

// plainlyHarmless spares ids and short names the patterns, which cost more than reading them does.
func plainlyHarmless(text string) bool {
	const shortestKey = 15
	if strings.ContainsFunc(text, func(r rune) bool { return r == '=' || r == ':' || unicode.IsSpace(r) }) {
		return false
	}
	for i := 0; i < len(keyShapes) && len(text) >= shortestKey; i++ {
		for start := range strings.SplitSeq(keyShapes[i].starts, " ") {
			if strings.Contains(text, start) {
				return false
			}
		}
	}
	return true
}
