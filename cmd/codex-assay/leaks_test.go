package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"codex-assay/loaders/protocol"
)

// planted stands for private text, and secret for a credential. Both are found whatever their case.
const (
	planted = "qzplanted"
	secret  = "qzsecret"
	private = planted + " password=" + secret + " sk-" + secret + "0123456789 /home/" + planted + "/notes "
)

// publicKeys lists the fields that hold an id, a name, a time or one of a few words. Every other string is free text.
var publicKeys = protocol.SetOf(`type item_type record_type method role status kind phase source timestamp history_mode cli_version cliVersion
	schema_version id call_id thread_id threadId conversationId session_id sessionId turn_id forked_from_id forkedFromId parent_thread_id
	parentThreadId agent_thread_id agentThreadId receiver_thread_ids receiverThreadIds agent_id subagent name namespace server tool
	model provider model_provider model_provider_id modelProvider service_tier serviceTier approval approval_policy approvalPolicy
	sandbox mode personality effort reasoningEffort code classification campaign_id run_id instance_id repo hookType tool_name
	job_id started_at ended_at generated_at_utc scenario_id goal_id`)

// plant returns the change that puts private text before, or after, all free text and into every absolute path.
func plant(before bool) (change func(key, text string) string) {
	return func(key, text string) string {
		switch {
		case strings.HasPrefix(text, "/"):
			return "/" + planted + text
		case key == "" || publicKeys[key] || key == "reasoning effort" || text == "bash" || text == "-lc":
			return text
		case strings.HasPrefix(text, "{") && gjson.Valid(text):
			return rewriteStrings(gjson.Parse(text), key, change)
		case key == "cwd":
			return "/" + planted + "/" + text
		case before:
			return "# " + private + "\n" + text
		default:
			return text + " " + private
		}
	}
}

// damage returns lines of every kind that a loader cannot use.
func damage(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	const stamp = `{"timestamp":"2026-09-01T10:00:00.000Z",`
	return strings.ReplaceAll(strings.Join([]string{
		"ERROR PRIVATE", `PRIVATE"}}`, `{PRIVATE}`, first[:len(first)/2] + "PRIVATE", `["PRIVATE"]`, `{"PRIVATE":"PRIVATE"}`,
		`{"type":"PRIVATE","method":"PRIVATE","hookType":"PRIVATE","sessionId":"s"}`, `{"type":"item.completed","item":{"type":"PRIVATE"}}`,
		`{"type":"turn.completed","usage":{"input_tokens":"PRIVATE"}}`, `{"method":"turn/started","params":"PRIVATE"}`,
		stamp + `"type":"event_msg","payload":{"type":"PRIVATE"}}`, stamp + `"type":"event_msg","payload":{"type":"token_count","info":"PRIVATE"}}`,
		`{"timestamp":"PRIVATE","type":"event_msg","payload":{"type":"turn_aborted"}}`, `{"type":"PRIVATE`,
	}, "\n"), "PRIVATE", private)
}

func plantedWorkspace(t *testing.T, before bool, folders ...string) *workspace {
	w := newWorkspace(t, planted)
	for _, folder := range folders {
		for name, text := range w.textsBelow(inRepository(t, "testdata/"+folder)) {
			if text = rewriteFile(text, plant(before)); before && strings.HasSuffix(name, ".jsonl") {
				text += damage(text)
			} else if before {
				w.put(filepath.Join("in", folder, "broken", name), text[:len(text)*2/3]+private)
			}
			w.put(filepath.Join("in", folder, name), text)
		}
	}
	return w
}

func (w *workspace) expectNowhere(markers ...string) {
	w.Helper()
	for name, text := range w.outputs {
		for _, marker := range markers {
			if i := strings.Index(strings.ToLower(text), marker); i >= 0 {
				w.Errorf("%s holds %q", name, text[max(0, i-120):min(len(text), i+40)])
			}
		}
	}
}

func TestNoOutputHoldsRecordedText(t *testing.T) {
	for _, before := range []bool{false, true} {
		t.Run(fmt.Sprint("before=", before), func(t *testing.T) {
			t.Parallel()
			w := plantedWorkspace(t, before, "samples", "protocol", "demo", "recordings")
			w.runEveryCommand()
			w.showEveryThread()
			w.run("report", "in", "--job", filepath.Join(w.dir, "in/samples/jobs/scan.manifest.json"), "--out", "job")
			w.keepFiles("job")
			w.outputs["the job's result"] = w.textsBelow(filepath.Join(w.dir, "in/samples/jobs"))["scan.result.json"]
			w.expectNowhere(planted, secret)

			// The planting must leave the files what they were.
			report := w.outputs["out/gate-report.json"]
			for _, path := range []string{
				`threads.#(recording=="paginated rollout")`, `threads.#(recording=="legacy rollout")`, `threads.#(recording=="bare rollout")`,
				`threads.#(recording=="exec log")`, `threads.#(recording=="timed exec log")`, `threads.#(recording=="app-server stream")`,
				`threads.#(recording=="event stream")`, `threads.#(recording=="hook log")`, `threads.#(study.run_id=="run-1")`,
				`inputs.#(kind=="job")`, `payloads.#(scenario%"*#1")`, `payloads.#(scenario%"*advancement")`,
			} {
				if !gjson.Get(report, path).Exists() {
					t.Errorf("the report has no %s", path)
				}
			}
		})
	}
}

func TestLocalOutputQuotesTextAndMasksCredentials(t *testing.T) {
	t.Parallel()
	w := plantedWorkspace(t, true, "samples", "demo/router")
	policy := "--policy=" + inRepository(t, "testdata/all-packs.toml")
	w.run("report", "in", policy, "--local")
	w.keepFiles("DEX_REPORTS_LOCAL")
	for _, format := range []string{"html", "junit", "summary"} {
		w.run("report", "in", policy, "--local", "--format", format)
	}
	w.showEveryThread("--local")
	w.expectNowhere(secret)
	if report := w.outputs["DEX_REPORTS_LOCAL/gate-report.json"]; !strings.Contains(report, planted+" password=[masked] [masked]") {
		t.Errorf("the local report quotes no prompt:\n%.500s", report)
	}
}

// refuseAll gives each text as the file of each flag.
func (w *workspace) refuseAll(flags []string, texts ...string) {
	for _, text := range texts {
		path := w.put(fmt.Sprint("setting-", len(w.outputs)), strings.ReplaceAll(text, "PRIVATE", private))
		for _, flag := range flags {
			if _, refused := w.try("report", "in", flag, path); !refused {
				w.Errorf("%s takes %s", flag, text)
			}
		}
	}
}

const startOfGate = "[[gate]]\nid = \"a\"\nsignal = \"turns\"\n"

func TestAnErrorRepeatsAMisspeltNameWithoutItsCredentialsOrFolders(t *testing.T) {
	t.Parallel()
	w := plantedWorkspace(t, false, "samples/bench")
	w.refuseAll([]string{"--policy"}, `extends = ["PRIVATE"]`, `"PRIVATE" = 1`, "[\"PRIVATE\"]\n[\"PRIVATE\"]", "[[gate]]\nid = \"PRIVATE\"",
		startOfGate+"max = 1\nstat = \"PRIVATE\"", startOfGate+"max = 1\nevidence = \"PRIVATE\"", "[[gate]]\nid = \"a\"\nsignal = \"PRIVATE\"\nmax = 1")
	w.refuseAll([]string{"--map"}, `{"subsystems":[{"id":"PRIVATE","classification":"PRIVATE"}]}`)
	w.refuseAll([]string{"--baseline"}, `{"schema":"codex-assay.report.v1","totals":{"PRIVATE":{"value":1,"label":"PRIVATE"}}}`)
	w.expectNowhere("/"+planted, secret)
}

// A wrong file can be given as a setting, and a message must not quote it.
func TestNoErrorHoldsASettingsTextOrAnAbsolutePath(t *testing.T) {
	t.Parallel()
	w := plantedWorkspace(t, false, "samples/bench")
	w.refuseAll([]string{"--policy", "--map", "--baseline", "--job"}, "PRIVATE", "TOKEN=PRIVATE", `{"a":"PRIVATE" "b"}`, `{"a":"PRIVATE"}`)
	w.refuseAll([]string{"--policy"}, `note = "PRIVATE"`, `note = "PRIVATE`, startOfGate+`max = "PRIVATE"`, startOfGate+`max_increase = "PRIVATE"`)
	w.refuseAll([]string{"--map"}, `{"version":"PRIVATE"}`, `{"unobservable":["PRIVATE"]}`)
	w.refuseAll([]string{"--baseline"}, `{"schema":"PRIVATE"}`, `{"schema":"codex-assay.report.v1","totals":{"PRIVATE":"PRIVATE"}}`)
	absent, file := filepath.Join(w.dir, "absent"), w.put("file", private)
	for _, args := range [][]string{
		{"report", absent}, {"report", file}, {"report", "in", "--policy", absent}, {"report", "in", "--map", absent},
		{"report", "in", "--baseline", absent}, {"report", "in", "--job", absent}, {"report", "in", "--out", file + "/below"},
		{"report", "in", "--name", absent}, {"export", "in", "--out", file + "/below"}, {"export", "in", "--out", "out", "--name", absent},
		{"init", "in", "--out", file + "/below"}, {"compare", "in", absent}, {"show", absent, "in"}, {"signals", absent}, {absent},
		{"usage", "in", "--by", absent}, {"usage", "in", "--since", absent}, {"usage", "in", "--timezone", absent}, {"usage", "in", "--format", absent},
	} {
		if _, refused := w.try(args...); !refused {
			t.Errorf("%q is taken", args)
		}
	}
	w.expectNowhere(planted, secret)
}
