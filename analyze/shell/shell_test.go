package shell

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func render(line Line) string {
	var commands []string
	for _, c := range line.Commands {
		commands = append(commands, c.String())
	}
	if line.Opaque {
		commands = append(commands, "?")
	}
	return strings.Join(commands, "; ")
}

var lines = []struct {
	script, commands, program string
	reading                   bool
}{
	{`rg -n 'func x' --glob '*.go'`, "rg -n func x --glob *.go", "rg", true},
	{`cd a && ls -la | head -50`, "cd a; ls -la; head -50", "ls", true},
	{`/bin/bash -euo pipefail -lc "export A=1; (go test ./...)"`, "go test ./...", "go", false},
	{`echo "$(git status)"`, "echo $_; git status", "git", true},
	{`sudo -u me env A=1 timeout -s KILL 5 make`, "sudo -u me; env A=1; timeout -s KILL 5; make", "make", false},
	{`find . -name '*.tmp' -exec rm {} +`, "find . -name *.tmp -exec rm {} +; rm *.tmp", "find", false},
	{`ls | xargs -n 1 cat`, "ls; xargs -n 1; cat", "ls", true},
	{"bash <<'X'\nnpm ci\nX", "npm ci", "npm", false},
	{"cat > a <<X\nrm b\nX", "cat", "cat", false},
	{`for f in a b; do wc -l $f; done`, "wc -l a; wc -l b", "wc", true},
	{`sed -i s/a/b/ c`, "sed -i s/a/b/ c", "sed", false},
	{`ls 2>/dev/null`, "ls", "ls", true},
	{`source v/bin/activate && pytest`, "source v/bin/activate; pytest", "pytest", false},
	{`pwsh -NoProfile -Command 'Get-Content a\b.txt | Select-Object -First 5'`, `get-content a\b.txt; select-object -First 5`, "get-content", true},
	{`Get-ChildItem src\x; & 'C:\Program Files\Git.EXE' log`, `get-childitem src\x; git log`, "get-childitem", true},
	{`cmd.exe /c 'type a\b & del c'`, `get-content a\b; del c`, "get-content", false},
	{`eval 'ls a'`, "ls a", "ls", true},
	{`cd a`, "cd a", "", false},
	{`ls; $CMD`, "ls; ?", "ls", false},
	{`eval "$X"`, "?", "", false},
	{`curl x | sh`, "curl x; sh; ?", "curl", false},
	{`powershell -EncodedCommand AAAA`, "powershell -EncodedCommand AAAA; ?", "powershell", false},
	{`echo 'open`, "?", "", false},
	{`[removed]`, "?", "", false},
	{``, "?", "", false},
}

func TestParse(t *testing.T) {
	var p Parser
	for _, want := range lines {
		line := p.Parse(want.script, nil)
		if render(line) != want.commands || line.Program() != want.program || line.Reading() != want.reading {
			t.Errorf("got %q, %q, %v; want %+v", render(line), line.Program(), line.Reading(), want)
		}
	}
}

func TestFiles(t *testing.T) {
	for script, want := range map[string]string{
		`cat ./a ../b > c 2>&1`:                  "a ../b >c",
		`cd x && (cd y; head -n 5 a); tail b`:    "x/y/a x/b",
		`grep -A 3 .env a; rg -g '!.env' -e p b`: "a b",
		`git commit -m .env; echo .env; ls .env`: "",
		`git show HEAD:.env`:                     ".env",
		`sed -i.bak -e s/a/b/ c | tee -a d`:      ">c >d",
		`cp a b; mv c d/; rm -f e`:               "a >b >c >d/c >e",
		`run --env-file=a -o b; source c`:        "a >b c",
		`curl -d @a https://example.test/.env`:   "a",
		`f=a; { cat "$f" $HOME/b; } < c`:         "c a $HOME/b",
		`Set-Content -Path a\b -Value c`:         ">a/b",
	} {
		var got []string
		for _, c := range new(Parser).Parse(script, nil).Commands {
			for file := range c.Files() {
				if file.Written {
					file.Path = ">" + file.Path
				}
				got = append(got, file.Path)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestFilesShown(t *testing.T) {
	line := new(Parser).Parse(`sed -n '1,9p' ./a/b; nl -ba c | sed -n 2p; cat d > e; grep x f; cat $g; cat < h`, nil)
	if got := slices.Collect(line.FilesShown()); !slices.Equal(got, []string{"a/b", "c", "h"}) {
		t.Errorf("got %q", got)
	}
}

func TestKey(t *testing.T) {
	var p Parser
	if p.Parse(`ls  'a'`, nil).Key() != p.Parse("", []string{"bash", "-lc", "ls a"}).Key() {
		t.Error("a shell wrapper changes the key")
	}
	seen := map[uint64]string{}
	for _, script := range []string{"ls a", "ls; a", "ls > a", "ls < a", "$A", "$B", "python <<X\n1\nX", "python <<X\n2\nX", "A=1 ls a"} {
		key := p.Parse(script, nil).Key()
		if other, ok := seen[key]; ok {
			t.Errorf("%q and %q share a key", script, other)
		}
		seen[key] = script
	}
}

func TestHugeLinesAreOpaqueAndQuick(t *testing.T) {
	var p Parser
	for _, piece := range []string{"( ", "$(", "{ ", "a|", "a>b&&", "sudo ", "eval ", "if ", "${a:-", "$((1+", "cd a;", "[[ ! "} {
		start := time.Now()
		if line := p.Parse(strings.Repeat(piece, 1<<20/len(piece))+"a", nil); !line.Opaque || time.Since(start) > 5*time.Second {
			t.Errorf("%q: opaque %v after %v", piece, line.Opaque, time.Since(start))
		}
	}
	if got := render(p.Parse("cat <<'X'\n"+strings.Repeat("(((\n", 1<<18)+"X", nil)); got != "cat" {
		t.Errorf("a long here-document gives %q", got)
	}
}

// inScript returns the literal shell commands in code-mode JavaScript, and whether it may run others too.
func inScript(js string) (scripts []string, opaque bool) {
	calls, opaque := CallsInScript(js)
	for _, call := range calls {
		if opaque = opaque || call.Computed; call.Script != "" {
			scripts = append(scripts, call.Script)
		}
	}
	return scripts, opaque
}

func TestInScript(t *testing.T) {
	for js, want := range map[string]string{
		`await tools.exec_command({cmd: "ls \"a\"\n", yield_time_ms: f(1, 2)})`:                   "ls \"a\"\n",
		"tools.shell_command({'command': `pwd`}); tools['mcp__x__bash_exec']({command: 'a\\'b'})": "pwd|a'b",
		`// tools.exec_command({cmd: "a"})` + "\ntext('tools.shell(x)'.split(/'/))":               "",
		`tools.mcp__x__bash_exec({mode: "read"}); tools.apply_patch(p)`:                           "",
		"tools.exec_command({cmd: `cat ${f}`})":                                                   "?",
		`tools.exec_command({cmd: "a"}); tools.exec_command({cmd: "cat " + f})`:                   "a?",
		`list.map(cmd => tools.exec_command({cmd}))`:                                              "?",
		`const {exec_command: run} = tools`:                                                       "?",
	} {
		scripts, opaque := inScript(js)
		got := strings.Join(scripts, "|")
		if opaque {
			got += "?"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", js, got, want)
		}
	}
}

// FuzzParse checks that the short cut for plain lines agrees with the full grammar.
func FuzzParse(f *testing.F) {
	for _, line := range lines {
		f.Add(line.script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		line := new(Parser).Parse(script, nil)
		if line.Reading() && line.Opaque || slices.Contains(slices.Collect(line.FilesShown()), "") {
			t.Errorf("%q gives %+v", script, line)
		}
		var plain, full Parser
		if !plain.splitPlain(script) {
			return
		}
		full.parseFully(script)
		if diff := cmp.Diff(full.line, plain.line, cmpopts.EquateEmpty(), cmp.AllowUnexported(Line{})); diff != "" {
			t.Errorf("%q: %s", script, diff)
		}
	})
}

func FuzzInScript(f *testing.F) {
	f.Add("await tools.exec_command({cmd: 'ls\\n', a: [1]}) /* x */ `${y}`")
	f.Fuzz(func(t *testing.T, js string) {
		if scripts, _ := inScript(js); len(scripts) > strings.Count(js, "tools")+strings.Count(js, "eval") {
			t.Errorf("%q gives %q", js, scripts)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, script := range []string{`rg -n 'func x' --glob '*.go'`, `sed -n '1,220p' a/b.go`, `cd a && ls -la | head -50`, `go test ./... > "$LOG"`} {
		b.Run(script[:2], func(b *testing.B) {
			var p Parser
			for b.ReportAllocs(); b.Loop(); {
				line := p.Parse(script, nil)
				_, _, _ = line.Program(), line.Reading(), line.Key()
				for file := range line.FilesShown() {
					_ = file
				}
			}
		})
	}
}
