package router

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

const flags = "actor=agent user_action_required=false agent_action_required=true quiet_noop_allowed=false "

func demo(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../testdata/demo/router/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func TestClaims(t *testing.T) {
	decision, view := demo(t, "advancement.full.json"), viewPacket+packetSchema+" "+flags+"llm=no_api\n"
	for name, c := range map[string]struct {
		head string
		want bool
	}{
		"decision":            {decision, true},
		"start of a decision": {decision[:200], true},
		"sorted envelope":     {string(canonical(nil, tree(demo(t, "advancement.envelope.json")))), true},
		"comparison":          {demo(t, "comparison.json"), true},
		"sidecar":             {"\r\n{ \"schema_version\" : \"" + sidecarSchema + "\" }", true},
		"view":                {"# LoopX Quota Should Run\r\n\r\n- should_run: `False`\r\n", true},
		"packet line":         {"notes\n" + view, true},
		"quoted view":         {"# Manual\n```\n" + view + "```\n", false},
		"our report":          {`{"schema":"codex-assay.report.v1","payloads":[{"schema_version":"` + envelopeSchema + `"}]}`, false},
		"source code":         {`SCHEMA = "` + packetSchema + `"`, false},
		"empty":               {"", false},
	} {
		if got := Claims(nil, []byte(c.head)); got != c.want {
			t.Errorf("%s: claimed = %v", name, got)
		}
	}
}

func TestParsePacket(t *testing.T) {
	for _, c := range []struct {
		rest       string
		field      Field
		want       string
		wellFormed bool
	}{
		{"lane=a llm=no_api agent_action=Try lane=blue llm=api", Lane, "a", true},
		{"llm=no_api agent_action=Try lane=blue llm=api", LLM, "no_api", true},
		{"llm=no_api user_action_pending=true user_action=Pick one agent_action=Go on", UserAction, "Pick one", true},
		{"lane=a newer=1 llm=api", LLM, "api", true},
		{"scheduler=a lane=b llm=no_api", Lane, "", false},
		{"agent_action=say llm=no_api", LLM, "", false},
	} {
		if packet, ok := ParsePacket(flags + c.rest); packet[c.field] != c.want || ok != c.wellFormed {
			t.Errorf("%s: %v = %q, well formed = %v", c.rest, c.field, packet[c.field], ok)
		}
	}
}

func TestLabel(t *testing.T) {
	for text, want := range map[string]string{
		"a\t\nb":                              "a b",
		strings.Repeat("é", 80):               strings.Repeat("é", 80),
		strings.Repeat("é", 76) + " and more": strings.Repeat("é", 76) + "...",
	} {
		if got := label(text); got != want {
			t.Errorf("label(%q) = %q", text, got)
		}
	}
}

func TestMeasure(t *testing.T) {
	const spaced, compact = `{ "b": [1.0, null, true], "a": "\u91cd<\u2028\u0001\n" }`, "{\"a\":\"重<\u2028\\u0001\\n\",\"b\":[1.0,null,true]}"
	if shape := Measure(spaced); shape.Size != (Size{39, 43}) || shape.Hash != hash([]byte(compact)) || shape.Keys["b"] != 19 {
		t.Errorf("JSON: %+v", shape)
	}
	if size := Measure("é\r\nb\r\n").Size; size != (Size{3, 4}) {
		t.Errorf("text: %+v", size)
	}
}

func TestParseLocatesDamage(t *testing.T) {
	line := `{"mode":"should-run","goal_id":"g"}` + "\n"
	for text, want := range map[string][2]int{
		"":                       {0, 1},
		line + "\n" + line + "x": {2, 4},
		"{\n\"a\": 1,\n}\n":      {0, 3},
		line + "{\n\"a\":\n":     {1, 3},
	} {
		if documents, damage := Parse(text); damage == nil || len(documents) != want[0] || damage.Line != want[1] {
			t.Errorf("%q: %d documents, damage %v", text, len(documents), damage)
		}
	}
}

func TestEmbedded(t *testing.T) {
	decision, envelope := demo(t, "advancement.full.json"), demo(t, "advancement.envelope.json")
	view := "# LoopX Quota Should Run\n\n- goal_id: `g`\n" + viewPacket + packetSchema + " " + flags + "llm=no_api\n"
	elided := decision[:400] + "…300 tokens truncated…" + decision[len(decision)-500:]
	for name, c := range map[string]struct {
		output string
		want   []Kind
		cut    bool
	}{
		"after a header":       {"Exit code: 0 {x}\nOutput:\n" + decision + envelope, []Kind{KindDecision, KindEnvelope}, false},
		"in an object":         {`{"result":` + envelope + `}`, []Kind{KindEnvelope}, false},
		"quoted twice":         {`[{"text":` + quote(`{"stdout":`+quote("ok\n"+decision)+`}`) + `}]`, []Kind{KindDecision}, false},
		"view":                 {"Output:\n" + view, []Kind{KindPacket}, false},
		"quoted view":          {`{"text":` + quote(view) + `}`, []Kind{KindPacket}, false},
		"elided":               {elided, []Kind{KindDecision}, true},
		"elided in a string":   {strings.Replace(decision, "a slot is", "a…9 tokens truncated…", 1), []Kind{KindDecision}, true},
		"quoted and cut short": {`{"text":` + quote(envelope)[:700], []Kind{KindEnvelope}, true},
		"stub in code":         {`assert x == {"schema_version": "` + envelopeSchema + `", "goal_id": "g"}`, nil, false},
		"Python":               {`{"mode": "should-run", "goal_id": "g", "should_run": True}`, nil, false},
		"deep nesting":         {strings.Repeat(`{"should-run":`, 50_000), nil, false},
	} {
		var kinds []Kind
		for _, document := range Embedded(c.output) {
			kinds = append(kinds, document.Kind)
			if document.Cut != c.cut || document.Decision != nil && document.Decision.Packet == nil {
				t.Errorf("%s: cut = %v, decision = %+v", name, document.Cut, document.Decision)
			}
		}
		if !slices.Equal(kinds, c.want) {
			t.Errorf("%s: found %v, want %v", name, kinds, c.want)
		}
	}
}

func FuzzParsePacket(f *testing.F) {
	f.Add(flags + "lane=a llm=no_api user_action_pending=true user_action=b agent_action=c")
	f.Fuzz(func(t *testing.T, summary string) {
		packet, _ := ParsePacket(summary)
		for field, value := range packet {
			if value != "" && !strings.Contains(summary, fieldNames[field]+"="+value) {
				t.Errorf("%v = %q is not in the summary", Field(field), value)
			}
		}
	})
}

func FuzzMeasure(f *testing.F) {
	f.Add(`{"b":[1e3,"\u2028\ud83d"],"a":{"\n":null}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if json.Valid([]byte(text)) {
			compact := canonical(nil, tree(text))
			if again := canonical(nil, tree(string(compact))); !json.Valid(compact) || !slices.Equal(compact, again) {
				t.Errorf("%s became %s", compact, again)
			}
		}
	})
}
