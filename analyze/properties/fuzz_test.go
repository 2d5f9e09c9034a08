package properties_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	assay "codex-assay"
	"codex-assay/analyze"
	"codex-assay/analyze/baseline"
	"codex-assay/analyze/evidence"
	"codex-assay/analyze/policy"
	"codex-assay/analyze/summary"
	"codex-assay/analyze/usage"
	"codex-assay/loaders/trace"
	"codex-assay/templates"
)

const samples = testdata + "/samples"

// expectSound checks what holds of any report, whatever it was made from.
func expectSound(t failer, r *summary.Report) {
	t.Helper()
	if text := reportJSON(t, r); !json.Valid([]byte(text)) {
		t.Fatalf("the report is not JSON:\n%s", text)
	}
	for _, total := range r.Totals {
		// A payload that grew has a shrinkage below 0.
		value, signed := total.Figure.Value, strings.HasSuffix(total.Signal.Name, "shrinkage_ratio")
		if math.IsNaN(value) || math.IsInf(value, 0) || value < 0 && !signed {
			t.Fatalf("%s is %+v", total.Signal.Name, total.Figure)
		}
	}
}

// FuzzRecording takes a file of any kind through its loader, the recorder, lineage and the report.
func FuzzRecording(f *testing.F) {
	for _, text := range recordingsIn(f, samples) {
		f.Add(text, false)
		f.Add(text, true)
	}
	f.Fuzz(func(t *testing.T, text string, piped bool) { expectSoundOrRefused(t, text, piped) })
}

func expectSoundOrRefused(t failer, text string, piped bool) {
	path := "-" // a pipe has the decoder of large inputs
	if !piped {
		path = files{"run.jsonl": text}.write(t)
	}
	batch, err := tryLoad(trace.NeedAll, analyze.Options{Stdin: strings.NewReader(text)}, path)
	if err != nil {
		return
	}
	expectSound(t, judge(batch))
	if batch, err = tryLoad(trace.NeedUsage, analyze.Options{Stdin: strings.NewReader(text)}, path); err != nil {
		return // it held a payload or a job, which usage does not read
	}
	if printed := usageJSON(t, batch, batch.Findings); !json.Valid([]byte(printed)) {
		t.Fatalf("usage is not JSON:\n%s", printed)
	}
	table := group(batch, usage.Turn, usage.Model)
	for i, signal := range table.Signals {
		var ofRows []evidence.Figure
		for _, row := range table.Rows {
			ofRows = append(ofRows, row.Figure(signal))
		}
		expectSum(t, "the rows' "+signal.Name, ofRows, table.Totals[i])
	}
}

func judgeSamples(t *testing.T, text string, ceilings evidence.Map, base *baseline.Baseline) {
	t.Helper()
	parsed, err := policy.Parse("policy.toml", []byte(text), ceilings)
	if err != nil {
		if !strings.HasPrefix(err.Error(), "policy.toml") {
			t.Fatalf("the error does not name the file: %v", err)
		}
		return
	}
	options := analyze.Options{}
	options.Need, options.Rules = trace.NeedAll, parsed.Rules
	batch, err := analyze.Load([]string{samples + "/paginated.jsonl", testdata + "/demo/router/comparison.json"}, options)
	check(t, err)
	expectSound(t, summary.New(batch, &policy.Loaded{Policy: parsed}, base, time.UTC))
}

func builtInMap(f *testing.F) evidence.Map {
	ceilings, err := evidence.ParseMap(assay.Map)
	check(f, err)
	return ceilings
}

const gatesOnChange = `extends = ["growth"]
[[gate]]
id = "turns"
signal = "turn_total_tokens"
stat = "p95"
max_increase = "10%"
[[gate]]
id = "cache"
signal = "cache_hit_ratio"
over = "known"
evidence = "observed"
max_decrease = 0.1
`

// FuzzPolicy judges runs by whatever parses as a policy.
func FuzzPolicy(f *testing.F) {
	f.Add(gatesOnChange)
	for _, name := range []string{"router", "cli-agent", "interaction"} {
		pack, err := templates.Files.ReadFile("packs/" + name + ".toml")
		check(f, err)
		f.Add(string(pack))
	}
	ceilings := builtInMap(f)
	f.Fuzz(func(t *testing.T, text string) { judgeSamples(t, text, ceilings, nil) })
}

// FuzzMapAndBaseline judges runs under whatever parses as a map, and against whatever parses as a baseline.
func FuzzMapAndBaseline(f *testing.F) {
	f.Add(`{"version":1,"subsystems":[{"id":"token_accounting","classification":"estimated","directly_observable":["TurnAborted"]}],` +
		`"weakly_inferred":[{"name":"pricing"}],"unobservable":[{"name":"cache_use","reason":"off"}]}`)
	const figure = `{"value":5,"label":"observed","partial":true,"bound":"lower","reason":"cut"}`
	f.Add(`{"schema":"codex-assay.report.v1","totals":{"total_tokens":` + figure + `},"threads":[{"signals":{"input_tokens":` + figure +
		`},"turns":[{"signals":{"turn_total_tokens":{"value":9,"label":"observed"}}}]}],` +
		`"payloads":[{"scenario":"advancement","signals":{"rule_summary_chars":{"value":1,"label":"observed"}},"variants":[{"name":"v"}]}]}`)
	builtIn := builtInMap(f)
	f.Fuzz(func(t *testing.T, text string) {
		ceilings := builtIn
		given, mapErr := evidence.ParseMap([]byte(text))
		if mapErr == nil {
			ceilings = given.Over(builtIn)
		}
		if base, err := baseline.Parse("baseline.json", []byte(text)); err == nil || mapErr == nil {
			judgeSamples(t, gatesOnChange, ceilings, base)
		}
	})
}
