package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tidwall/gjson"
)

func replacing(old, with string) func([]byte) []byte {
	return func(text []byte) []byte { return bytes.ReplaceAll(text, []byte(old), []byte(with)) }
}

func behind(start string) func([]byte) []byte {
	return func(text []byte) []byte { return append([]byte(start), text...) }
}

func inUTF16(order binary.ByteOrder) func([]byte) []byte {
	return func(text []byte) []byte {
		encoded, _ := binary.Append(nil, order, utf16.Encode([]rune("\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n"))))
		return encoded
	}
}

func indentedValue(value []byte) []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, value, "", "  ") // eachValue has checked it
	return out.Bytes()
}

func withoutLastNewline(text []byte) []byte { return bytes.TrimRight(text, "\n") }

// savedAsText holds the ways to save any text that leave its meaning alone.
var savedAsText = map[string]func([]byte) []byte{
	"BOM": behind("\ufeff"), "CRLF": replacing("\n", "\r\n"), "UTF-16LE": inUTF16(binary.LittleEndian), "UTF-16BE": inUTF16(binary.BigEndian),
	"blank lines":      func(text []byte) []byte { return behind("\n")(replacing("\n", "\n \n\n")(text)) },
	"no final newline": withoutLastNewline, "gzip": gzipOf, "zstd": zstdOf,
}

var needlessEscapes = regexp.MustCompile(`[^\x00-\x7f]|[<>&'/]`)

// savedAsJSON holds the ways in which other encoders write the same values.
var savedAsJSON = map[string]func([]byte) []byte{
	"pretty": eachValue(indentedValue),
	"spaces": eachValue(func(value []byte) []byte { return replacing("\n", "")(indentedValue(value)) }),
	"sorted keys": eachValue(func(value []byte) []byte {
		return []byte(gjson.GetBytes(value, `@pretty:{"sortKeys":true}|@ugly`).Raw)
	}),
	"escapes": func(text []byte) []byte {
		return needlessEscapes.ReplaceAllFunc(text, func(char []byte) (escaped []byte) {
			for _, unit := range utf16.Encode(bytes.Runes(char)) {
				escaped = fmt.Appendf(escaped, `\u%04x`, unit)
			}
			return escaped
		})
	},
}

func everySaving() map[string]func([]byte) []byte {
	all := maps.Clone(savedAsText)
	maps.Copy(all, savedAsJSON)
	return all
}

const hookLog = `{"sessionId":"s","hookType":"notification","project":"é","cwd":"/p","timestamp":"2026-09-10T10:00:00Z","event_id":"1","data":{}}
{"sessionId":"s","hookType":"notification","project":"é","cwd":"/p","timestamp":"2026-09-10T10:00:01Z","event_id":"2","data":{}}
`

const structuredResult = `{"type":"thread.started","thread_id":"structured"}
{"type":"turn.started"}
{"type":"item.completed","item":{"id":"item_0","type":"mcp_tool_call","server":"s","tool":"t","result":{"content":[],"structured_content":{"a":["é/😀\n\\u00e9",1]}},"status":"completed"}}
{"type":"turn.completed","usage":{"input_tokens":9,"cached_input_tokens":0,"output_tokens":1}}
`

// A rollout would cover for the log of the same thread, so the two are tried apart.
func TestResavedArtifactsGiveTheSameResult(t *testing.T) {
	t.Parallel()
	logs := sampleTree(t, "recordings/*/exec.jsonl", "recordings/*/app-server.jsonl")
	logs["hooks.jsonl"], logs["structured.jsonl"] = []byte(hookLog), []byte(structuredResult)
	for kind, files := range map[string]tree{"logs": logs, "rollouts and payloads": sampleTree(t, "recordings/*/sessions/*", "demo/router/*")} {
		report, usage := files.report(t).ends(0), files.usage(t).ends(0)
		for name, save := range everySaving() {
			t.Run(kind+"/"+name, func(t *testing.T) {
				resaved := files.changed(save)
				resaved.report(t).ends(0).matches(report)
				resaved.usage(t).ends(0).matches(usage)
			})
		}
	}
}

// Stdin is read with the decoder for large inputs.
func TestResavedStdinGivesTheSameResult(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	all := func(text []byte) []byte {
		return inUTF16(binary.LittleEndian)(savedAsJSON["pretty"](savedAsJSON["escapes"](savedAsJSON["sorted keys"](text))))
	}
	for _, text := range [][]byte{
		sampleFile(t, otherRollout), sampleFile(t, shellExecLog), sampleFile(t, serverStream), []byte(hookLog),
		contentOf(t, inRepository(t, "testdata/demo/router/advancement.full.json")),
	} {
		for _, command := range []string{"report", "usage"} {
			clean := newTrial(t, tree{"stdin": text}.saved(t), command, "--json", "stdin").ends(0)
			newTrial(t, dir, command, "--json", "-").fed(gzipOf(all(text))).ends(0).matches(clean)
			newTrial(t, dir, command, "--json", "-", "-").fed(withoutLastNewline(behind("\ufeff")(text))).ends(0).matches(clean)
		}
	}
}

// Past 8 MiB, workers share a file. Copies of a thread count once, so the result is that of the small file.
func TestResavedLargeFileGivesTheSameResult(t *testing.T) {
	t.Parallel()
	both := slices.Concat(sampleFile(t, shellRollout), sampleFile(t, otherRollout))
	report, usage := tree{"a": both}.report(t).ends(0), tree{"a": both}.usage(t).ends(0)
	all := everySaving()
	for _, name := range []string{"BOM", "CRLF", "UTF-16LE", "pretty", "sorted keys", "escapes"} {
		t.Run(name, func(t *testing.T) {
			once := all[name](both)
			large := tree{"a": bytes.Repeat(once, 1+(8<<20)/len(once))}
			large.report(t).ends(0).matches(report)
			large.usage(t).ends(0).matches(usage)
		})
	}
}

func TestLogsSpreadOverALargeFileGiveTheSameResult(t *testing.T) {
	t.Parallel()
	for _, text := range [][]byte{sampleFile(t, otherRollout), sampleFile(t, shellExecLog), sampleFile(t, serverStream), []byte(hookLog)} {
		room := strings.Repeat(" ", (9<<20)/bytes.Count(text, []byte("\n")))
		clean, large := tree{"a": text}, tree{"a": replacing("\n", "\r\n"+room+"\r\n")(savedAsJSON["spaces"](text))}
		large.report(t).ends(0).matches(clean.report(t).ends(0))
		large.usage(t).ends(0).matches(clean.usage(t).ends(0))
	}
}

func TestResavedSettingsGiveTheSameResult(t *testing.T) {
	t.Parallel()
	run := tree{"run.jsonl": sampleFile(t, shellRollout)}
	policy := []byte("# café\n[[gate]]\nid = \"same\"\nsignal = \"total_tokens\"\nmax_increase = 0\n")
	overlay := []byte(`{"version":1,"weakly_inferred":[{"name":"input_integrity","reason":"é"}]}` + "\n")
	baseline := run.report(t).ends(0).stdout.Bytes()
	judge := func(t *testing.T, policy, overlay, baseline []byte) *trial {
		files := tree{"runs/run.jsonl": run["run.jsonl"], "codex-assay.toml": policy, "map.json": overlay, "base.json": baseline}
		return newTrial(t, files.saved(t), "report", "--json", "runs", "--map", "map.json", "--baseline", "base.json").ends(0)
	}
	clean := judge(t, policy, overlay, baseline)
	if label := clean.get("totals.threads.label").Str; label != "inferred" {
		t.Fatalf("under the map, threads is %s", label)
	}
	for name, save := range savedAsText {
		t.Run(name, func(t *testing.T) { judge(t, save(policy), save(overlay), save(baseline)).matches(clean) })
	}
	for name, save := range savedAsJSON {
		t.Run(name, func(t *testing.T) { judge(t, policy, save(overlay), save(baseline)).matches(clean) })
	}
}
