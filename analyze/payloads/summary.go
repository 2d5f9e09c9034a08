package payloads

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"codex-assay/loaders/router"
	"codex-assay/loaders/trace"
)

var homePath = sync.OnceValue(func() *regexp.Regexp {
	// A slash after a word belongs to a URL or a relative path.
	return regexp.MustCompile(`(?i)(?:^|[^\w.-])(?:(?:/mnt/[a-z]|/var|/[a-z])?/(?:home|users|root)/|[a-z]:\\+users\\+)[^\s/\\]`)
})

// leak says what a text holds that must not be published, or "" if nothing.
func leak(text string) string {
	switch {
	case trace.Mask(text) != text:
		return "a credential"
	case homePath().MatchString(text):
		return "a home path"
	default:
		return ""
	}
}

// hasBarredTerm is the router's own test of the boundary. It is both looser and stricter than leak.
func hasBarredTerm(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"api_key", "secret", "token=", "/users/"},
		func(term string) bool { return strings.Contains(text, term) })
}

// omission says what a router's summary fails to convey of its packet, or "" if nothing.
// Without the packet, only what every summary must say is asked.
func omission(summary string, of *packet) string {
	summary = strings.ToLower(summary)
	lacks := func(words string) bool { return !strings.Contains(summary, words) }
	switch {
	case lacks(router.NoAPI):
		return "does not say no_api"
	case of == nil && lacks(router.ActorAgent) && lacks(router.ActorUser), of != nil && lacks(strings.ToLower(of.actor)):
		return "does not name the actor"
	case of != nil && of.userRequired && lacks("user action"):
		return `does not say "user action", though one is required`
	case of != nil && !of.userRequired && of.quiet && lacks("quiet"):
		return `does not say "quiet", though a quiet no-op is allowed`
	default:
		return ""
	}
}

// checkBoundary reports whether a router's summary is fit to publish.
func (l *ledger) checkBoundary(summary string, pos trace.Pos) bool {
	l.ran(boundary)
	held := leak(summary)
	if held != "" {
		l.fail(boundary, pos, "the router summary holds "+held)
	}
	return held == ""
}

// checkClarity reports whether a router's summary says who must do what.
func (l *ledger) checkClarity(summary string, of *packet, pos trace.Pos) bool {
	fault := omission(summary, of)
	if fault != "" {
		l.fail(clarity, pos, "the router summary "+fault)
	} else if of != nil {
		l.ran(clarity)
	}
	return fault == ""
}

// lineOfLeak returns the first line of a text that leaks by itself, or 1.
func lineOfLeak(text string) int {
	return 1 + max(0, slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool { return leak(line) != "" }))
}
