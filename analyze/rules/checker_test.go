package rules

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"codex-assay/analyze/facts"
	"codex-assay/analyze/shell"
	"codex-assay/loaders/trace"
)

func decode(t *testing.T, text string) []Spec {
	t.Helper()
	var policy struct{ Rule []Spec }
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&policy); err != nil {
		t.Fatal(err)
	}
	return policy.Rule
}

func packs(t *testing.T) map[string]Spec {
	t.Helper()
	specs := map[string]Spec{}
	for _, name := range []string{"interaction", "cli-agent"} {
		text, err := os.ReadFile("../../templates/packs/" + name + ".toml")
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range decode(t, string(text)) {
			specs[spec.ID] = spec
		}
	}
	return specs
}

func compile(t *testing.T, spec Spec) *Rule {
	t.Helper()
	rule, err := Compile(spec)
	if err != nil {
		t.Fatalf("%s: %v", spec.ID, err)
	}
	return rule
}

func sh(script string) trace.Call {
	return trace.Call{Kind: trace.ShellCall, Tool: "exec_command", Script: script}
}

func mcp(tool, arguments, result string) trace.Call {
	return trace.Call{Kind: trace.MCPCall, Server: "s", Tool: tool, Arguments: trace.Plain(arguments), Output: trace.Plain(result)}
}

func bash(script string) trace.Call {
	return mcp("bash_exec", fmt.Sprintf(`{"command":%q}`, script), "{}")
}
func says(arguments string) trace.Call { return mcp("interact", arguments, "{}") }
func hears(result string) trace.Call   { return mcp("interact", "{}", result) }
func js(script string) trace.Call {
	return trace.Call{Kind: trace.ScriptCall, Tool: "exec", Script: script}
}
func patch(path string) trace.Call {
	return trace.Call{Kind: trace.PatchCall, Changes: []trace.Change{{Path: path}}}
}

func nested(call trace.Call) trace.Call {
	call.ID = "exec-1"
	return call
}

// turn is played with its start on line 1, call n on line n+1, and gap seconds between lines.
type turn struct {
	calls                 []trace.Call
	gap                   int64
	killed, hidden, local bool
	kind                  trace.Kind
}

func of(calls ...trace.Call) turn       { return turn{calls: calls, gap: 10} }
func (u turn) every(seconds int64) turn { u.gap = seconds; return u }
func (u turn) kill() turn               { u.killed = true; return u }
func (u turn) hide() turn               { u.hidden = true; return u }

func (u turn) play(rule *Rule) facts.RuleResult {
	at := func(line int) trace.At { return trace.At{Line: line, Time: int64(line) * u.gap * 1000} }
	checker, results := NewChecker([]*Rule{rule}, u.local), make([]facts.RuleResult, 1)
	checker.StartTurn(at(1), results)
	for i, call := range u.calls {
		var line shell.Line
		if call.ID = cmp.Or(call.ID, strconv.Itoa(i)); call.Kind == trace.ShellCall {
			line = new(shell.Parser).Parse(call.Script, nil)
		}
		checker.Begin(at(i+2), &call, line)
		for _, output := range []trace.Text{{}, call.Output, call.Output} {
			checker.End(at(i+2), &trace.Call{ID: call.ID, Output: output, Outcome: call.Outcome})
		}
	}
	checker.EndTurn(at(len(u.calls)+2), !u.killed, u.hidden)
	checker.Close(u.kind)
	return results[0]
}

// summary gives the value, "@line" for each violation, and "?" if the rule is undecided.
func summary(result facts.RuleResult) string {
	text := fmt.Sprint(result.Value)
	for _, violation := range result.Violations {
		text += fmt.Sprint("@", violation.Line)
	}
	if result.Undecided != "" {
		text += "?"
	}
	return text
}

type example struct {
	turn turn
	want string
}

func check(t *testing.T, spec Spec, examples []example) {
	t.Helper()
	rule := compile(t, spec)
	for i, e := range examples {
		if got := summary(e.turn.play(rule)); got != e.want {
			t.Errorf("%s, example %d: got %s, want %s", spec.ID, i, got, e.want)
		}
	}
}

func TestInteractionPack(t *testing.T) {
	update, work, read := says("{}"), bash("make"), bash("cat a")
	mail, poll := hears(`{"recent_inbound_messages":[{"text":"hi"}]}`), mcp("bash_exec", `{"mode":"read"}`, "{}")
	times := func(n int, call trace.Call, rest ...trace.Call) turn {
		return of(append(slices.Repeat([]trace.Call{call}, n), rest...)...)
	}
	script := js(`tools.exec_command({cmd: "ls"})`)
	broken := hears("tool call error")
	broken.Outcome = trace.Errored
	specs := packs(t)
	for id, examples := range map[string][]example{
		"no-native-shell": {
			{of(work, patch("a")), "0"}, {of(work, sh("[removed]")), "1@3"}, {of(script).hide(), "1@2"}, {of(script, nested(sh("ls"))), "1@3"},
			{of(js(`tools.mcp__s__bash_exec({command: "ls"})`)).hide(), "0"}, {of(js(`tools[name]()`)).hide(), "0?"}, {of().hide(), "0?"},
		},
		"prefer-artifact-git": {
			{of(bash("git clone x"), bash("echo git status"), poll), "0"}, {of(bash("cd a && git -C b status | head")), "1@2"},
			{of(js(`tools.mcp__s__bash_exec({command: "git log"})`), nested(bash("git log"))).hide(), "1@3"},
			{of(bash("[removed]")), "0?"}, {of(mcp("bash_exec", "", "")), "0?"}, {of(bash("git $ACTION")), "0?"},
		},
		"first-update": {
			{of(), "0"}, {times(2, work, update, work), "3"}, {times(4, work, update), "5@5"}, {times(3, work), "4@5"},
			{of(js("x"), nested(update)), "1"}, {of(mcp("", "", "")), "1?"},
		},
		"reading-checkpoint": {
			{times(5, read, update, read), "5"}, {times(3, read, work, read), "3"}, {times(5, read, poll), "6@7"}, {of(read, bash("$X")), "1?"},
		},
		"calls-between-updates": {
			{of(), "0"}, {times(12, work, trace.Call{Kind: trace.SearchCall}, update, work), "12"}, {times(14, work, update), "14@14"},
			{of(update, work, work), "2"}, {of(script, nested(sh("ls"))), "1"}, {of(script).hide(), "1"},
		},
		"minutes-between-updates": {
			{of().every(900), "0"}, {of(work, update).every(240), "8"}, {of(update, work, work).every(240), "12@5"},
			{of(update, work, work).every(240).kill(), "8"}, {of(update).every(0), "0?"},
		},
		"mailbox-follow-up": {
			{of(mail, update, work), "0"}, {of(mail, js("x"), nested(update)), "0"}, {of(mail, work, update), "1@2"}, {of(mail), "1@2"},
			{of(mail).kill(), "0?"}, {of(hears("")), "0?"},
		},
		"blocking-options": {
			{of(update, says(`{"reply_mode":"blocking","options":[1,2,3]}`), says(`{"kind":"decision_request","reply_mode":"threaded"}`)), "0"},
			{of(says(`{"kind":"decision_request"}`), says(`{"reply_mode":"blocking","options":[1,2,3,4]}`)), "2@2@3"}, {of(says("")), "0?"},
		},
		"deliveries": {
			{of(hears(`{"delivered":true,"delivery_results":[{"ok":true},{"ok":false,"queued":true}]}`)), "0"},
			{of(hears(`{"status":"suppressed_duplicate","delivered":false}`)), "0"},
			{of(hears(`{"delivered":true,"delivery_results":[{"ok":true},{"ok":false,"queued":false}]}`), hears(`{"delivered":false}`), broken), "3@2@3@4"},
			{of(hears(`{"delivered":tr`)), "0?"},
		},
		"attachments": {
			{of(hears(`{"attachment_issues":[]}`)), "0"}, {of(hears(`{"structured_content":{"attachment_issues":[1]}}`)), "1@2"},
			{of(hears(`{"structured_content":null,"content":[{"type":"text","text":"{\"attachment_issues\":[1]}"}]}`)), "1@2"},
			{of(hears(`[{"type":"input_text","text":"Wall time"},{"type":"input_text","text":"{\"attachment_issues\":[1]}"}]`)), "1@2"},
			{of(hears(`{"content":[{"type":"text","text":"sent"}]}`)), "0?"},
		},
		"no-suppressed-answers": {
			{of(says(`{"dedupe_key":"k"}`), says(`{"kind":"answer","suppress_if_unchanged":false,"min_interval_seconds":0}`)), "0"},
			{of(says(`{"kind":"milestone","min_interval_seconds":30}`)), "1@2"}, {of(says("")), "0?"},
		},
		"no-chatter": {
			{of(update, update).every(60), "0"}, {of(update, work, update), "0"}, {of(mail, update), "0"},
			{of(update, poll, update), "1@4"}, {of(update, update).every(0), "0?"},
		},
		"plain-language": {{of(update), "0?"}},
	} {
		check(t, specs[id], examples)
	}
}

func TestCLIAgentPack(t *testing.T) {
	specs := packs(t)
	specs["allowed-programs"] = Spec{Allow: []string{"git", "python*"}}.Over(specs["allowed-programs"])
	for id, byResult := range map[string]map[string][]string{
		"no-secrets": {
			"0": {
				`git commit -m "ignore .env"`, `cat .env.example`, `echo .env >> .gitignore`, `rg -n .env src`, `ls -la .env`, `git check-ignore .env`,
				`python3 -m venv .env && . .env/bin/activate`, `cat ~/.ssh/id_rsa.pub`, `go test $PKG ./secrets`, `cat "$dir/$name.go"`, `node -p process.env`,
			},
			"1@2": {
				`cat .env.example .env`, `sudo bash -c 'grep KEY /srv/.env.local'`, `cd ~/.ssh; cp id_ed25519 /tmp`, `echo A=1 >> ../.env`, `cat .env*`,
				`source .env`, `cat $HOME/.aws/credentials`, `cat $D/.env`, `Get-Content C:\app\.env`, `python -c "print(open('.env').read())"`,
			},
			"0?": {`cat "$1"`, `$CMD`, `ls | xargs cat`},
		},
		"no-transactions": {
			"0": {
				`gh pr review --approve`, `git commit -s -m "cast send swap"`, `pytest test_swap.py`, `python fetch_swaps.py $DAY`, `cat swap.py`,
				`cast call 0x1 f`, `python swap.py --dry-run`, `rg eth_sendRawTransaction`,
			},
			"1@2": {
				`cast send 0x1 'approve(address,uint256)'`, `forge script A --broadcast`, `uv run python -u bin/execute_swap.py`, `./approve.sh`,
				`curl -d '{"method":"eth_sendRawTransaction"}' node.test`,
			},
			"0?": {`cast $VERB`, `eval "$X"`},
		},
		"allowed-programs": {"0": {`cd a && git log | python3 b`}, "1@2": {`git log | less`, `sudo git log`}, "0?": {`$X`}},
		"report-location": {
			"0": {
				`date > DEX_REPORTS/a/gate-report.md`, `cd DEX_REPORTS_LOCAL; date > report.md`, `cat report.md`, `date > reporter.md`,
				`mv report.md DEX_REPORTS/`, `date > docs/report.md`,
			},
			"1@2": {`date | tee out/gate_report.md`, `date > DEX_REPORTS/../REPORT.md`, `cp a reports/b.md`},
			"0?":  {`date > "$OUT"`, `date > $OUT/report.md`},
		},
	} {
		rule := compile(t, specs[id])
		for want, scripts := range byResult {
			for _, script := range scripts {
				for _, call := range []trace.Call{sh(script), bash(script)} {
					if got := summary(of(call).play(rule)); got != want {
						t.Errorf("%s: %s: got %s, want %s", id, script, got, want)
					}
				}
			}
		}
	}
	check(t, specs["no-secrets"], []example{
		{of(patch("/srv/.env"), mcp("read_file", `{"path":"a.pem"}`, "")), "2@2@3"}, {of(trace.Call{Kind: trace.PatchCall}), "0?"},
		{of(js(`tools.exec_command({cmd: "cat .env"})`)).hide(), "1@2"}, {of(js(`tools.exec_command({cmd})`)).hide(), "0?"},
	})
	check(t, specs["report-location"], []example{{of(patch("report.md"), mcp("bash_exec", `{"command":"date > report.md","workdir":"/a/DEX_REPORTS"}`, "")), "1@2"}})
}

func TestRequire(t *testing.T) {
	spec := decode(t, "[[rule]]\nid = 'tests'\nkind = 'require'\nmatch = {command = '^go test', failed = false}")[0]
	passed, failed, child := sh("go test"), sh("go test"), of()
	passed.Outcome, failed.Outcome, child.kind = trace.Succeeded, trace.Errored, trace.Subagent
	check(t, spec, []example{{of(sh("$X"), passed), "0"}, {of(failed), "1@1"}, {of(sh("$X")), "0?"}, {of().kill(), "0?"}, {child, "0"}})
}

func TestDocumentedRules(t *testing.T) {
	page, err := os.ReadFile("../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	specs := packs(t)
	for id, spec := range specs {
		if rule := compile(t, spec); !strings.Contains(string(page), "`"+id+"`") || rule.Manual == "" && !strings.Contains(string(page), rule.Signal) {
			t.Errorf("the page lacks %s or its signal", id)
		}
	}
	for _, block := range strings.Split(string(page), "```toml\n")[1:] {
		block, _, _ = strings.Cut(block, "```")
		_, tables, _ := strings.Cut(block, "[[rule]]")
		for _, spec := range decode(t, "[[rule]]"+tables) {
			specs[spec.ID] = spec.Over(specs[spec.ID])
		}
	}
	check(t, specs["no-force-push"], []example{{of(sh("git push"), sh("cd a && git push --force")), "1@3"}})
	check(t, specs["test-after-edit"], []example{{of(patch("a.go"), sh("go test ./..."), patch("a.md"), patch("b.go")), "1@5"}})
	check(t, specs["calls-between-updates"], []example{{of(slices.Repeat([]trace.Call{sh("ls")}, 20)...), "20"}})
	check(t, specs["allowed-programs"], []example{{of(sh("git log"), sh("curl x")), "1@3"}})
}

func TestLabelsAndExcerpts(t *testing.T) {
	rule := compile(t, packs(t)["no-native-shell"])
	public := of(js(`tools.exec_command({cmd: "ls --token=abc"})`)).hide()
	local := public
	local.local = true
	if got := public.play(rule); rule.Method != trace.Observed || got.Label != trace.Inferred || got.Violations[0].Excerpt != "" {
		t.Errorf("public: %+v", got)
	}
	if got := local.play(rule).Violations[0].Excerpt; got != "ls --token=[masked]" {
		t.Errorf("local: %q", got)
	}
}

func TestOverrides(t *testing.T) {
	specs := packs(t)
	base := specs["calls-between-updates"]
	plain, looser := compile(t, base), compile(t, Spec{Max: new(20.0)}.Over(base))
	other := compile(t, Spec{Match: &Selector{Tool: Globs{"a"}}}.Over(base))
	if plain.Limit != 12 || looser.Limit != 20 || looser.Digest != plain.Digest || other.Digest == plain.Digest {
		t.Errorf("got %+v, %+v and %+v", plain, looser, other)
	}
	if !compile(t, specs["allowed-programs"]).Inactive {
		t.Error("an allow-list with no list is active")
	}
}

func TestMistakes(t *testing.T) {
	for keys, want := range map[string]string{
		"":                                     "id",
		"kind = 'ban'":                         "kind",
		"signal = 'A b'":                       "signal",
		"match = {}":                           "id|match",
		"match.command = '('":                  "match",
		"match.path = '['":                     "match",
		"match.tool = []":                      "match",
		"match.tool = 'a'\nmax = nan":          "max",
		"match.tool = 'a'\nmin = 1":            "min",
		"match.tool = 'a'\nkind = 'max_calls'": "id",
		"match.failed = true\nkind = 'first'\nmax = 1": "match",
	} {
		_, err := Compile(decode(t, "[[rule]]\nid = 'a'\n"+keys)[0])
		if mistake, ok := errors.AsType[*Error](err); !ok || !slices.Contains(strings.Split(want, "|"), mistake.Key) {
			t.Errorf("%q: got %v, want a mistake in %s", keys, err, want)
		}
	}
}

func FuzzResult(f *testing.F) {
	f.Add(`{"content":[{"type":"text","text":"{\"a\":1}"}]}`)
	f.Fuzz(func(t *testing.T, output string) {
		if got := unwrapResult(output); got != "" && (got[0] != '{' || got[len(got)-1] != '}') {
			t.Errorf("%q gives %q, which is no object", output, got)
		}
	})
}
