package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// routerFolders runs a test on a copy of our own router scenarios, and of the real ones where they are there.
func routerFolders(t *testing.T, shared string, test func(t *testing.T, dir string, files []string)) {
	for name, folder := range map[string]string{"demo": "testdata/demo/router", "real": "../shared/data/router/" + shared} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if _, err := os.Stat(inRepository(t, folder)); err != nil && name == "real" {
				t.Skip("the real payloads are not part of the repository")
			}
			if err := os.CopyFS(filepath.Join(dir, "in"), os.DirFS(inRepository(t, folder))); err != nil {
				t.Fatal(err)
			}
			files, _ := filepath.Glob(filepath.Join(dir, "in", "*.json"))
			test(t, dir, files)
		})
	}
}

// verdictAfter returns the verdict while a file is changed. No content means that the file is gone.
func verdictAfter(t *testing.T, dir, file string, change func([]byte) []byte) string {
	t.Helper()
	original, err := os.ReadFile(file)
	if err != nil || os.Remove(file) != nil {
		t.Fatal(file, err)
	}
	restore := func(content []byte) {
		if err := os.WriteFile(file, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	defer restore(original)
	if changed := change(original); changed != nil {
		restore(changed)
	}
	var report struct{ Verdict string }
	runJSON(t, dir, &report, "report", "in")
	return report.Verdict
}

func TestStarterPolicyMissesEveryFile(t *testing.T) {
	t.Parallel()
	routerFolders(t, "comparison", func(t *testing.T, dir string, files []string) {
		runJSON(t, dir, &struct{}{}, "init", "in")
		if verdict := verdictAfter(t, dir, files[0], func(same []byte) []byte { return same }); verdict != "pass" {
			t.Fatalf("the input that init saw gives %s", verdict)
		}
		for _, file := range files {
			for _, content := range [][]byte{nil, {}, []byte("{}")} {
				if verdictAfter(t, dir, file, func([]byte) []byte { return content }) == "pass" {
					t.Errorf("%s as %#v passes", filepath.Base(file), content)
				}
			}
		}
	})
}

func TestAlteredEnvelopesFail(t *testing.T) {
	t.Parallel()
	routerFolders(t, "lib", func(t *testing.T, dir string, files []string) {
		altered := 0
		for _, file := range files {
			for field, value := range map[string]string{`"primary_action": "`: "${0}Not ", `"byte_reduction_ratio": -?0\.`: "${0}09"} {
				pattern := regexp.MustCompile(field)
				if text, _ := os.ReadFile(file); !pattern.Match(text) || !regexp.MustCompile(`"loopx_turn_envelope_v0"`).Match(text) {
					continue
				}
				altered++
				if verdict := verdictAfter(t, dir, file, func(text []byte) []byte { return pattern.ReplaceAll(text, []byte(value)) }); verdict != "fail" {
					t.Errorf("%s with another %s gives %s", filepath.Base(file), field, verdict)
				}
			}
		}
		if altered < 6 {
			t.Errorf("only %d changes could be made", altered)
		}
	})
}
