package main

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"codex-assay/reports"
)

func screenOf(file *os.File) reports.Screen {
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width <= 0 {
		width = 80
	}
	return reports.Screen{Writer: file, Width: width}
}

// startProgress shows a bar on stderr, if that is a terminal and the reading turns out to be long.
func startProgress() (update func(done, total int64), finish func()) {
	const patience = 500 * time.Millisecond
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, func() {}
	}
	var guard sync.Mutex
	var bar *progressbar.ProgressBar
	started := time.Now()
	update = func(done, total int64) {
		guard.Lock()
		defer guard.Unlock()
		if bar == nil && total > 0 && time.Since(started) > patience {
			bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("reading"),
				progressbar.OptionThrottle(patience/5), progressbar.OptionClearOnFinish(), progressbar.OptionSetWidth(30))
		}
		if bar != nil {
			_ = bar.Set64(min(done, bar.GetMax64()-1)) // a bar that cannot be drawn harms nothing
		}
	}
	return update, func() {
		if bar != nil {
			_ = bar.Finish()
		}
	}
}
