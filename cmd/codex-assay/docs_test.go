package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"codex-assay/analyze/policy"
)

// fenced returns a page's code blocks in one language.
func fenced(t *testing.T, page, language string) (blocks []string) {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func TestReadmeCommands(t *testing.T) {
	t.Parallel()
	dir, ran := t.TempDir(), 0
	if err := os.CopyFS(filepath.Join(dir, "testdata/demo"), os.DirFS(inRepository(t, "testdata/demo"))); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(strings.Join(fenced(t, inRepository(t, "README.md"), "sh"), "")) {
		command, _, _ := strings.Cut(strings.Replace(line, "go run ./cmd/", "", 1), " #")
		command, _, _ = strings.Cut(command, " >")
		// The others build and test the program itself, and CI runs them.
		if words := strings.Fields(command); words[0] == "codex-assay" {
			run := exec.Command(words[0], words[1:]...)
			run.Dir, run.Env = dir, append(os.Environ(), "CODEX_HOME="+inRepository(t, "testdata/recordings/0.177.4-shell"))
			if out, err := run.CombinedOutput(); err != nil || len(out) == 0 {
				t.Errorf("%s: %v\n%s", command, err, out)
			}
			ran++
		}
	}
	if ran < 5 {
		t.Errorf("only %d commands were found", ran)
	}
}

func TestDocumentedPolicies(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(inRepository(t, "docs/*.md"))
	read := 0
	for _, page := range append(pages, inRepository(t, "README.md")) {
		for _, block := range fenced(t, page, "toml") {
			if _, err := policy.Parse(filepath.Base(page), []byte(block), nil); err != nil {
				t.Error(err)
			}
			read++
		}
	}
	if read < 5 {
		t.Errorf("only %d policies were found", read)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(inRepository(t, "docs/*.md"))
	for _, page := range append(pages, inRepository(t, "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range regexp.MustCompile(`\]\(([^:)#]+)[#)]`).FindAllStringSubmatch(string(text), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s, which is not there", filepath.Base(page), link[1])
			}
		}
	}
}
