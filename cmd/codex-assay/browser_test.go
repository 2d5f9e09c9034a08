package main

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// hostile is a recorded name that would be markup anywhere it were not escaped. It is also a legal file name.
const hostile = `<img src=x> [a](b) &lt; '`

// harness shows the page at two widths, and writes down what the browser made of it. The page itself may run no script.
const harness = `<!doctype html><iframe src="/page" width="1200" height="800"></iframe><iframe src="/page" width="360" height="800"></iframe>
<pre></pre><script>
onload = () => document.querySelector("pre").textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
  const view = frame.contentWindow, page = view.document, all = selector => [...page.querySelectorAll(selector)];
  const charts = all("svg").filter(svg => svg.getBoundingClientRect().width > 0), probe = page.createElement("script");
  const foreign = all("script, img, a, link, [style]").length;
  probe.textContent = "window.ran = true";
  page.body.append(probe);
  return {
    Foreign: foreign, ScriptRan: !!view.ran, Charts: charts.length, Figures: all("figure").length,
    Overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    Scrolling: all(".scroll").filter(box => box.scrollWidth > box.clientWidth).length,
    Paper: view.getComputedStyle(page.body).backgroundColor, Ink: view.getComputedStyle(charts[0].querySelector("text")).fill,
    SmallestLabel: Math.min(...charts.flatMap(svg => [...svg.querySelectorAll("text")]).map(text => text.getBoundingClientRect().height)),
    Labels: all("svg text").map(text => text.textContent).join("\n"), Cells: all("td").map(cell => cell.textContent).join("\n"),
  };
}));
</script>`

type rendering struct {
	Foreign, Charts, Figures, Overflow, Scrolling int
	ScriptRan                                     bool
	SmallestLabel                                 float64
	Paper, Ink, Labels, Cells                     string
}

func TestPageInBrowser(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("there is no chromium on PATH")
	}
	input := t.TempDir()
	if err := os.CopyFS(input, os.DirFS(inRepository(t, "testdata/demo/runs"))); err != nil {
		t.Fatal(err)
	}
	for suffix, text := range map[string]string{".full.txt": "a long decision", ".v.txt": "short"} {
		if err := os.WriteFile(filepath.Join(input, hostile+suffix), []byte(text), 0o644); err != nil {
			t.Skip("this file system does not take such a name")
		}
	}
	page, err := exec.Command("codex-assay", "report", input, "--format", "html").Output()
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch r.URL.Path {
		case "/":
			_, _ = w.Write([]byte(harness))
		case "/page":
			_, _ = w.Write(page)
		case "/favicon.ico":
		default:
			t.Errorf("the page asked for %s", r.URL.Path)
		}
	}))
	defer server.Close()

	// The order is that of Chromium's preferredColorScheme.
	for scheme, want := range []struct{ paper, ink string }{{"rgb(18, 22, 28)", "rgb(154, 164, 176)"}, {"rgb(255, 255, 255)", "rgb(89, 99, 110)"}} {
		wide, narrow := browse(t, browser, server.URL, scheme)
		for _, got := range []rendering{wide, narrow} {
			if !strings.Contains(got.Labels, hostile) || !strings.Contains(got.Cells, hostile) {
				t.Errorf("the name is not text in both a chart and a table:\n%s", got.Labels)
			}
			got.Labels, got.Cells = "", ""
			if got.Paper != want.paper || got.Ink != want.ink || got.Foreign > 0 || got.ScriptRan || got.Overflow > 0 ||
				got.Figures != 4 || got.Charts != got.Figures || got.SmallestLabel < 10 {
				t.Errorf("scheme %d: %+v", scheme, got)
			}
		}
		if narrow.Scrolling == 0 {
			t.Error("no table scrolls in its own box on a narrow screen")
		}
	}
}

func browse(t *testing.T, browser, url string, scheme int) (wide, narrow rendering) {
	t.Helper()
	arguments := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--hide-scrollbars", "--user-data-dir=" + t.TempDir(), fmt.Sprint("--blink-settings=preferredColorScheme=", scheme), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox") // it does not start as root otherwise
	}
	deadline, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	document, err := exec.CommandContext(deadline, browser, append(arguments, url)...).Output()
	written := regexp.MustCompile(`<pre>(.+)</pre>`).FindSubmatch(document)
	if err != nil || written == nil {
		t.Fatalf("chromium: %v\n%s", err, document)
	}
	var both [2]rendering
	if err := json.Unmarshal([]byte(html.UnescapeString(string(written[1]))), &both); err != nil {
		t.Fatal(err)
	}
	return both[0], both[1]
}
