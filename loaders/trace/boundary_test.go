package trace

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMasksQuickExitPassesNoMatchOfItsPatterns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.SampledFrom(credentialPatterns()).Draw(t, "pattern")
		text := rapid.StringMatching(strings.ReplaceAll(pattern.String(), `\b`, "")).Draw(t, "text")
		// The shortest start that still matches is the likeliest to pass.
		for len(text) > 0 && pattern.MatchString(text[:len(text)-1]) {
			text = text[:len(text)-1]
		}
		if pattern.MatchString(text) && plainlyHarmless(text) {
			t.Fatalf("%q passes", text)
		}
	})
}

func TestExcerptMasksCredentials(t *testing.T) {
	const secret = "s3cr3tS3CR3Ts3cr3tS3CR3Ts3cr3tS3CR3T"
	for _, text := range []string{
		"OPENAI_API_KEY=% make", "export STRIPE_KEY='%'", "DB_PASS=% make", "MYSQL_PWD=%", "GITHUB_PAT=%", "echo sk-proj-%", "ghp_%",
		`{"password": "a\"%"}`, `{\"client_secret\":\"%\"}`, "credentials: %", "tool --api-key %", "AccountKey=%;", "npm config set _auth=%",
		"curl -H 'Authorization: Bearer %'", "curl -H 'Cookie: a=b; session=%'", "curl -u me:% example.org", "curl 'example.org/a?key=%'",
		"curl 'example.org/a?v=1&sig=%'", "git clone https://me:%@example.org/a", "git clone https://%@example.org/a",
		"mysql -u me -p% shop", "sshpass -p % ssh host", "docker login -u me -p %", "-----BEGIN RSA PRIVATE KEY-----\n%",
		strings.Repeat("a ", longestExcerpt/2-8) + "sk-%",
	} {
		if got := Excerpt(strings.Replace(text, "%", secret, 1)); strings.Contains(got, secret[:6]) {
			t.Errorf("%s gives %s", text, got)
		}
	}
	for _, text := range []string{"mkdir -p a/b", "git checkout task-list-of-the-next-release", "sort --key=2", "ssh git@example.org", "OLD_PATH=a make"} {
		if got := Excerpt(text); got != text {
			t.Errorf("%s gives %s", text, got)
		}
	}
}

func TestNameHoldsNoAbsolutePath(t *testing.T) {
	for recorded, want := range map[string]string{
		"/home/ann/models/a.gguf": "a.gguf", `C:\Users\ann\a.gguf`: "a.gguf", "file:///home/ann/a": "a",
		"hosted_vllm//home/ann/models/a": "hosted_vllm/…/a", `local (C:\Users\ann\a)`: "local (…/a)", "path=~/ann/a": "path=…/a",
		"openai/gpt-oss/20b": "openai/gpt-oss/20b", "https://example.org/a/b": "https://example.org/a/b",
	} {
		if got := Name(recorded); got != want {
			t.Errorf("%s gives %s, not %s", recorded, got, want)
		}
	}
}
