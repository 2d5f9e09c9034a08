package payloads

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"codex-assay/analyze/evidence"
	"codex-assay/loaders/input"
	"codex-assay/loaders/router"
	"codex-assay/loaders/trace"
)

const (
	demoDir = "../../testdata/demo/router"
	marker  = "MARKER"
	sidecar = `{"schema_version":"protocol_action_packet_codex_cli_wrapper_v0","mode":"real_codex_cli_probe",
"real_codex_cli_invoked":true,"direct_llm_api_invoked":false,"env_values_read":false,"codex_returncode":0,
"summary":"agent goes on; no_api"}`
)

type files map[string]string

func demo(t testing.TB) files {
	t.Helper()
	all := files{}
	paths, _ := filepath.Glob(demoDir + "/*")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[filepath.Base(path)] = string(text)
	}
	return all
}

func (all files) write(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range all {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

type result struct {
	scenarios map[string]*Scenario
	used      int
	findings  []trace.Finding
}

func load(t testing.TB, roots ...string) result {
	t.Helper()
	var claimed, others []*input.File
	for i, root := range roots {
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			file := &input.File{Path: filepath.Join(root, path), Root: root, Relative: path, Name: path}
			if len(roots) > 1 {
				file.Name = fmt.Sprint("root", i, "/", path)
			}
			if text, _ := file.ReadText(); router.Claims(file, text) {
				claimed = append(claimed, file)
			} else {
				others = append(others, file)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	scenarios, used, findings := Load(claimed, others)
	r := result{map[string]*Scenario{}, len(used), findings}
	for _, scenario := range scenarios {
		r.scenarios[scenario.Key] = scenario
	}
	return r
}

// show writes a figure as "0.5", "0.5 inferred", "unknown", "none" or "invalid".
func show(f evidence.Figure) string {
	switch {
	case f.Invalid:
		return "invalid"
	case f.Inapplicable:
		return "none"
	case !f.Known():
		return "unknown"
	case f.Partial():
		return fmt.Sprint(f.Value, " partial")
	case f.Label != evidence.Observed:
		return fmt.Sprint(f.Value, " ", f.Label)
	}
	return fmt.Sprint(f.Value)
}

type figures map[string]string

func (want figures) check(t *testing.T, scenario *Scenario) {
	t.Helper()
	if scenario == nil {
		t.Fatal("the scenario is absent")
	}
	for signal, value := range want {
		if figure, ok := scenario.Figures[signal]; !ok || show(figure) != value {
			t.Errorf("%s %s = %s (%s), want %s", scenario.Key, signal, show(figure), figure.Reason, value)
		}
	}
}

func (r result) has(code, place string) bool {
	return slices.ContainsFunc(r.findings, func(f trace.Finding) bool { return f.Code == code && strings.HasPrefix(f.String(), place) })
}

func TestDemo(t *testing.T) {
	r := load(t, demoDir)
	if len(r.scenarios) != 3 || r.used != 7 || len(r.findings) != 0 {
		t.Fatalf("%+v", r)
	}
	figures{"decision_chars": "2258", "envelope_chars": "1609", "rule_summary_chars": "251", "router_summary_chars": "34",
		"router_summary_tokens": "8 estimated", PayloadRatio: "0.865", PacketRatio: "0.889", EnvelopeRatio: "0.2874",
		VariantRatio: "unknown", ClarityFailures: "0", BoundaryFailures: "0", HotPathCalls: "0", OverBudget: "0",
		Contradictions: "0", SidecarFailures: "none"}.check(t, r.scenarios["advancement"])
	if got := r.scenarios["advancement"].Heaviest[0]; got != (KeyWeight{"agent_todo_summary", 1177}) {
		t.Errorf("heaviest = %v", got)
	}
}

func TestSavingChangesNoFigure(t *testing.T) {
	all := demo(t)
	for name, text := range all {
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		sorted, _ := json.MarshalIndent(value, "", "\t")
		all[name] = "\xff\xfe" + strings.Join(strings.Split(strings.ReplaceAll(string(sorted), "\n", "\r\n"), ""), "\x00") + "\x00"
	}
	saved := load(t, all.write(t))
	for key, want := range load(t, demoDir).scenarios {
		if got := saved.scenarios[key]; got == nil || !maps.Equal(got.Figures, want.Figures) {
			t.Errorf("%s differs as sorted UTF-16 with CRLF: %v", key, saved.findings)
		}
	}
}

func TestOneEdit(t *testing.T) {
	const full, envelope, report = "advancement.full.json", "advancement.envelope.json", "comparison.json"
	const summary, side = "agent adds German stemming; no_api", "advancement.sidecar.json"
	for _, c := range []struct {
		file, old, replacement string
		want                   figures
		code, line             string
	}{
		{report, "0.865", "0.866", figures{PayloadRatio: "invalid", Contradictions: "1"}, Contradiction, "12"},
		{report, ": 251", ": 252", figures{"rule_summary_chars": "invalid"}, Contradiction, "10"},
		{report, ": 34", `: "34"`, figures{"router_summary_chars": "invalid"}, Contradiction, "11"},
		{report, `min_payload_shrinkage_ratio": 0.83`, `min_payload_shrinkage_ratio": 0.9`, figures{PayloadRatio: "invalid"}, Contradiction, "50"},
		{report, `count": 3`, `count": 4`, figures{Contradictions: "1"}, Contradiction, "46"},
		{report, `all_action_clarity_passed": true`, `all_action_clarity_passed": false`, figures{ClarityFailures: "invalid"}, Contradiction, "48"},
		{report, `"env_read": false`, `"env_read": true`, figures{BoundaryFailures: "1", Contradictions: "0"}, BoundaryBreach, "6"},
		{report, `"env_read": false,`, ``, figures{BoundaryFailures: "0 partial"}, "", ""},
		{report, summary, "robot adds German stemming; no_api", figures{ClarityFailures: "invalid"}, UnclearAction, "18"},
		{report, summary, "agent adds /home/MARKER/ab; no_api", figures{BoundaryFailures: "1", Contradictions: "0"}, BoundaryBreach, "18"},
		{report, summary, "agent uses token=MARKER123; no_api", figures{BoundaryFailures: "invalid"}, BoundaryBreach, "18"},
		{report, summary, "agent keeps a secret quiet; no_api", figures{BoundaryFailures: "0", Contradictions: "0"}, "", ""},
		{full, "llm=no_api", "llm=MARKER", figures{HotPathCalls: "1"}, HotPathLLM, ""},
		{full, `"must_attempt": true`, `"must_attempt": false`, figures{PacketRatio: "invalid", Contradictions: "1"}, Contradiction, ""},
		{full, `"open_count": 6`, `"open_count": 60`, figures{Contradictions: "0"}, SourceDiffers, "-"},
		{envelope, "German", marker, figures{EnvelopeRatio: "invalid", Contradictions: "2"}, Contradiction, ""},
		{envelope, "eligible", "eligibly", figures{"envelope_chars": "invalid"}, Contradiction, ""},
		{envelope, `"action_required": false`, `"action_required": true`, figures{EnvelopeRatio: "invalid"}, Contradiction, "6"},
		{envelope, "docs-search", "docs-MARKER", figures{Contradictions: "1"}, Contradiction, "5"},
		{envelope, "0.287", "0.288", figures{EnvelopeRatio: "invalid", Contradictions: "1"}, Contradiction, ""},
		{envelope, "8192", "1600", figures{OverBudget: "invalid"}, EnvelopeOverBudget, ""},
		{side, "", "", figures{SidecarRecords: "1", SidecarFailures: "0", BoundaryFailures: "0"}, "", ""},
		{side, `"summary"`, `"MARKER":"MARKER","summary"`, figures{BoundaryFailures: "1"}, BoundaryBreach, "3"},
		{side, "goes on", `C:\\Users\\MARKER`, figures{BoundaryFailures: "1"}, BoundaryBreach, "3"},
		{side, `code":0`, `code":1`, figures{SidecarFailures: "1"}, SidecarFailed, "2"},
		{side, `"codex_returncode":0,`, "", figures{SidecarFailures: "invalid"}, Contradiction, "1"},
	} {
		t.Run(c.replacement, func(t *testing.T) {
			all := demo(t)
			all[side] = sidecar
			all[c.file] = strings.Replace(all[c.file], c.old, c.replacement, 1)
			r := load(t, all.write(t))
			c.want.check(t, r.scenarios["advancement"])
			place := c.file + ":" + c.line
			if c.line == "-" {
				place = envelope
			}
			if c.code != "" && !r.has(c.code, place) {
				t.Errorf("no %s at %s in %v", c.code, place, r.findings)
			}
			if kept := fmt.Sprintf("%#v %#v", r.findings, *r.scenarios["advancement"]); strings.Contains(kept, marker) {
				t.Errorf("recorded text is kept: %s", kept)
			}
		})
	}
}

func TestPartsOfAChain(t *testing.T) {
	all := demo(t)
	decision, envelope := all["advancement.full.json"], all["advancement.envelope.json"]
	hundred := strings.Repeat("é", 100)
	for name, c := range map[string]struct {
		files files
		key   string
		want  figures
	}{
		"report alone": {files{"r.json": all["comparison.json"]}, "advancement",
			figures{"rule_summary_chars": "251 inferred", PayloadRatio: "0.865 inferred", ClarityFailures: "0 inferred", HotPathCalls: "none"}},
		"envelope alone": {files{"a.json": envelope}, "a",
			figures{"rule_summary_chars": "251", EnvelopeRatio: "0.2874 inferred", "decision_chars": "unknown"}},
		"no packet": {files{"a.full.json": `{"mode":"should-run","goal_id":"g"}`, "a.router.txt": "skip"}, "a",
			figures{PayloadRatio: "unknown", ClarityFailures: "none", BoundaryFailures: "0"}},
		"summary file": {files{"a.full.json": decision, "a.router.txt": "agent; no_api\r\n"}, "a",
			figures{PayloadRatio: "0.948", VariantRatio: "0.994", ClarityFailures: "0"}},
		"summary alone": {files{"a.router.txt": "agent; no_api"}, "a", figures{PayloadRatio: "unknown", ClarityFailures: "unknown"}},
		"another router": {files{"a.full.md": hundred, "a.router.txt": "0123456789", "a.short.md": hundred[:80]}, "a",
			figures{PayloadRatio: "0.9", VariantRatio: "0.6", Variants: "2", "variant_bytes": "80", ClarityFailures: "none", BoundaryFailures: "0"}},
		"empty variant": {files{"a.full.md": hundred, "a.short.md": "\n"}, "a", figures{VariantRatio: "unknown"}},
		"log of calls":  {files{"a.jsonl": decision + envelope + all["user-action.full.json"]}, "a#2", figures{"rule_summary_chars": "253", "envelope_chars": "unknown"}},
	} {
		t.Run(name, func(t *testing.T) { c.want.check(t, load(t, c.files.write(t)).scenarios[c.key]) })
	}
}

func TestUnrelatedAndBrokenFiles(t *testing.T) {
	unrelated := files{"x.full.js": "1", "app.router.ts": "2", "bad.json": "{", "p.full.png": "\x00", "p.small.png": "\x00"}
	if r := load(t, unrelated.write(t)); len(r.scenarios)+r.used+len(r.findings) != 0 {
		t.Errorf("unrelated files gave %+v", r)
	}
	for name, text := range demo(t) {
		for _, damaged := range []string{"", text[:len(text)/2]} {
			all := demo(t)
			all[name] = damaged
			if r := load(t, all.write(t)); !r.has(trace.UnreadFile, name) {
				t.Errorf("%s cut to %d bytes: %v", name, len(damaged), r.findings)
			}
		}
	}
}

func TestRootsThatCollide(t *testing.T) {
	r := load(t, files{"a.router.txt": "1", "b.router.txt": "2"}.write(t), files{"a.router.txt": "3"}.write(t))
	if got := slices.Sorted(maps.Keys(r.scenarios)); !reflect.DeepEqual(got, []string{"b", "root0/a", "root1/a"}) {
		t.Errorf("keys = %v", got)
	}
}

func TestRoundsAsPythonDoes(t *testing.T) {
	for value, want := range map[float64]float64{0.0625: 0.062, 0.1875: 0.188, 0.2345: 0.234, 0.0005: 0.001} {
		if got := round(value, 3); got != want {
			t.Errorf("round(%v) = %v", value, got)
		}
	}
}

func TestRealPayloads(t *testing.T) {
	const dir = "../../../shared/data/router"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("LoopX's real output is not distributed with the repository")
	}
	r := load(t, dir)
	for _, finding := range r.findings {
		if finding.Code != SourceDiffers || !strings.HasPrefix(finding.File, "cli/") {
			t.Error(finding.Pos, finding.Message)
		}
	}
	for key, want := range map[string]figures{
		"comparison/advancement":         {PayloadRatio: "0.791", "envelope_chars": "4335"},
		"comparison-2026-06/advancement": {PayloadRatio: "0.676"},
		"cli/advancement-cjk":            {"envelope_chars": "5036", "envelope_bytes": "5104"},
		"cli/goal-not-found":             {EnvelopeRatio: "-1.7887", PacketRatio: "unknown"},
		"sidecar-fake-contract":          {SidecarRecords: "1", BoundaryFailures: "0"},
	} {
		want.check(t, r.scenarios[key])
	}
}

func FuzzLoad(f *testing.F) {
	for _, text := range demo(f) {
		f.Add(text)
	}
	f.Add(sidecar)
	f.Fuzz(func(t *testing.T, text string) {
		r := load(t, files{"a.json": text}.write(t))
		for _, finding := range r.findings {
			if finding.Line < 1 || finding.Line > 1+strings.Count(text, "\n") {
				t.Errorf("line %d is outside the file", finding.Line)
			}
		}
	})
}
