package jobs

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codex-assay/loaders/input"
)

func TestKinds(t *testing.T) {
	for _, c := range []struct {
		name, text string
		kind       Kind
		id         string
	}{
		{"m.json", `{ "expected_outputs" : [], "job_id" : "a" }`, KindManifest, "a"},
		{"a.manifest.json", `{"job_id":"a","ki`, KindManifest, "a"},
		{"r.json", `{"schema_version":"single_agent_job_result_v1","job_id":"a"}`, KindResult, "a"},
		{"r.json", `{"generated_at_utc":"","job_id":"a","status":"failed"}`, KindResult, "a"},
		{"wakeup.flag", `{"reason":"job_finished: a"}`, KindWakeup, "a"},
		{"single_agent_wakeup.flag", "job_finished:a\r\n", KindWakeup, "a"},
		{"wakeup_two.flag", "", KindWakeup, ""},
		{"ci.json", `{"job_id":"7","status":"passed"}`, Unrelated, "7"},
		{"app.manifest.json", `{"name":"app"}`, Unrelated, ""},
	} {
		file := &input.File{Relative: c.name}
		record := Parse(file, []byte(c.text))
		if record.Kind != c.kind || record.JobID != c.id || Claims(file, []byte(c.text)) != (c.kind != Unrelated) {
			t.Errorf("%s %s: kind %d, id %q", c.name, c.text, record.Kind, record.JobID)
		}
	}
}

func TestFolderStaysInside(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "work")
	err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "out"), []byte("abc"), 0o600),
		os.WriteFile(filepath.Join(dir, ".env"), nil, 0o600), os.WriteFile(filepath.Join(parent, "other"), nil, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"inner": "out", "outer": "../other", "disguise": ".env"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("symbolic links cannot be made here")
		}
	}
	want := map[string]error{
		"out": nil, "inner": nil, `C:\dex\out`: nil, filepath.Join(dir, "out"): nil,
		"gone": ErrAbsent, "out/below": ErrAbsent, ".env": ErrCredential, "disguise": ErrCredential,
		"": ErrOutside, "../other": ErrOutside, "outer": ErrOutside, filepath.Join(parent, "other"): ErrOutside, `D:\out`: ErrOutside,
	}
	// A socket is the special file that every system can make.
	if listener, err := net.Listen("unix", filepath.Join(dir, "special")); err == nil {
		defer func() { _ = listener.Close() }()
		want["special"] = ErrIrregular
	}
	for recorded, cause := range want {
		sum, err := Folder{Dir: dir, Cwd: "C:/dex"}.Hash(recorded)
		if !errors.Is(err, cause) || strings.HasPrefix(sum, "ba7816bf8f01cfea") != (cause == nil) {
			t.Errorf("%s: %q, %v; want %v", recorded, sum, err, cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"job_id":"a","expected_outputs":["x"],` + "\n" + `"wake_on_exit":1}`)
	f.Add(`{"job_id":"a","wakeup_written":true,"outputs":["x",{"path":"y","sha256":"0"}]}`)
	f.Add(`{"reason":"job_finished: a","ts":"2026-06-01T12:00:00Z"}`)
	f.Fuzz(func(t *testing.T, text string) {
		record := Parse(&input.File{Relative: "a.json"}, []byte(text))
		if line := record.BrokenAt.Line; record.Broken != "" && (line < 1 || line > 1+strings.Count(text, "\n")) {
			t.Errorf("line %d is outside the file", line)
		}
		if name, err := (Folder{Dir: "."}).Local(text); err == nil && !filepath.IsLocal(name) {
			t.Errorf("%q leaves the folder", name)
		}
	})
}
